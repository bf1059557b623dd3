// HDF5 in the layout of Gadget, Arepo, GIZMO and SWIFT.
#pragma once

#include <filesystem>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::io {

// The bodies of all PartType groups, in their order and in the scene's units. Throws InputError.
gravity::Bodies read_gadget(const std::filesystem::path& file, gravity::Settings& settings);

}  // namespace laplace::io
