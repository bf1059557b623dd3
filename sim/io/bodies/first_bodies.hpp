#pragma once

#include <filesystem>

#include "sim/gravity/settings.hpp"

namespace laplace::io {

// The bodies that a scene starts with: made, read or listed, and then scaled and placed. A file may
// settle the scene's units. Paths are relative to `folder`. Throws InputError.
// Several ranks each get their slab.
gravity::Bodies make_first_bodies(gravity::Settings& settings, const std::filesystem::path& folder,
                                  const Ranks& ranks = Ranks::alone());

// What that does to the bodies of the scene's own model or file, and to a caller's arrays.
void shape_first_bodies(gravity::Bodies& bodies, const gravity::Settings& settings,
                        const Ranks& ranks = Ranks::alone());

}  // namespace laplace::io
