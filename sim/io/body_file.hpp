#pragma once

#include <filesystem>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::io {

// Reads bodies from a text table, Gadget-style HDF5, Tipsy or a snapshot, in the scene's units.
// If the settings name neither units nor G, they take on the file's. Throws InputError.
gravity::Bodies read_body_file(const std::filesystem::path& file, gravity::Settings& settings);

}  // namespace laplace::io
