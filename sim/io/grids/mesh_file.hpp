#pragma once

#include <filesystem>

#include "sim/heat/problem/settings.hpp"

namespace laplace::io {

// Of an STL or OBJ file. Throws InputError.
heat::Triangles read_mesh(const std::filesystem::path& file);

}  // namespace laplace::io
