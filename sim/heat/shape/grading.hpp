#pragma once

#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

// Sets each axis's edges, from its count of cells and from given_edges or the boxes. Throws
// InputError if there are too few cells for those.
void grade_axes(Settings& settings);

}  // namespace laplace::heat
