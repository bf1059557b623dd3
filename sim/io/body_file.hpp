#pragma once

#include <filesystem>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::io {

// Reads bodies from any supported kind of file. Throws InputError.
gravity::Bodies read_body_file(const std::filesystem::path& file, gravity::Settings& settings);

}  // namespace laplace::io
