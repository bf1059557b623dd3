#pragma once

#include <string>

#include "sim/run/scene.hpp"

namespace laplace::io {

// The scene with which a stored run goes on: its own, with the end, [output] and [compute] of
// `requested`. Throws an InputError that names every other setting in which the two differ.
Scene continue_scene(const Scene& requested, const std::string& stored_text);

}  // namespace laplace::io
