// One reader for each format of bodies.
#pragma once

#include <filesystem>
#include <string_view>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"
#include "sim/io/bodies/gadget_header.hpp"
#include "sim/io/input_file.hpp"

namespace laplace::io {

// Bodies from a text table, one a row, in the scene's units. Notes how it read the
// columns. Throws InputError.
gravity::Bodies parse_body_table(InputFile file, gravity::Settings& settings);

// Bodies that NumPy has saved.

// From a .npy file with one body a row, in the scene's units. The columns of a plain array follow
// the rules of a table without a header, and the fields of a structured one those of a header.
// Notes how it read them. Throws InputError.
gravity::Bodies parse_body_array(const InputFile& file, gravity::Settings& settings);

// Tipsy snapshots, in either byte order and precision.

bool has_tipsy_header(std::string_view bytes);

// Gas, dark matter and stars get Gadget's types 0, 1 and 4. Throws InputError.
gravity::Bodies parse_tipsy(const InputFile& file);

// HDF5 in the layout of Gadget, Arepo, GIZMO and SWIFT.

// Reads no bulk data. Throws InputError.
GadgetHeader read_gadget_header(const std::filesystem::path& file);

// The bodies of all PartType groups in all files of the snapshot, by type and in the scene's units.
// Throws InputError.
gravity::Bodies read_gadget(const std::filesystem::path& file, gravity::Settings& settings,
                            const Ranks& ranks);

// Gadget's binary formats 1 and 2, in either byte order and precision.

bool has_gadget_header(std::string_view bytes);

// Reads only the file's start. Throws InputError.
GadgetHeader read_binary_gadget_header(const std::filesystem::path& file);

// The bodies of `file` and of its snapshot's other files. Throws InputError.
gravity::Bodies parse_binary_gadget(InputFile file, const gravity::Settings& settings);

}  // namespace laplace::io
