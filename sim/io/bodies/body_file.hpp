#pragma once

#include <filesystem>
#include <vector>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::io {

// Reads bodies from a text table, a NumPy array, Gadget, Tipsy or a snapshot, in the scene's units.
// If the settings name neither units nor G, they take on the file's. Throws InputError.
// Several ranks each read their slab, and the file must then be HDF5.
gravity::Bodies read_body_file(const std::filesystem::path& file, gravity::Settings& settings,
                               const Ranks& ranks = Ranks::alone());

// All files of the Gadget snapshot that `file` is a part of. Any other file, or one whose parts
// cannot be found, stands alone.
std::vector<std::filesystem::path> files_read_with(const std::filesystem::path& file);

}  // namespace laplace::io
