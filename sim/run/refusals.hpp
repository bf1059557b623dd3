// What place_scene refuses, with an InputError that names the cause.
#pragma once

#include <string>

#include "sim/scene/scene.hpp"

namespace laplace {

// What asks for a tree kernel; empty if nothing does.
std::string why_tree(const Scene& scene);
// On a GPU.
bool needs_missing_compiler(const Scene& scene);

void refuse_unsuited_compute(const Scene& scene, const Ranks& ranks);
void require_room(const Scene& scene, const Placement& placement);

}  // namespace laplace
