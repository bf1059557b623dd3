#pragma once

#include <toml++/toml.h>

#include "sim/io/scene_file.hpp"

namespace laplace::io {

// Sets each key in the scene's document, and removes the scene's own keys that it replaces.
void apply_overrides(toml::table& document, const Overrides& overrides);

}  // namespace laplace::io
