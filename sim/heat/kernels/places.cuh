// What a thread finds when its cells hang over a wall: cells that hold the
// wall's temperature and never change, so that stepping needs no tests for
// walls. Round a periodic axis it finds the cells of the other end.
#pragma once

#include "sim/heat/problem/medium.hpp"

namespace laplace::heat {

// A coordinate, as the cell of the grid that stands for it.
struct Place {
  int cell;
  int beyond = 0;  // 1 past the low wall, and 2 past the high one
};

__device__ inline Place place_on(const Grid& grid, int axis, int at) {
  const int cells = grid.cells[axis];
  if (!grid.wraps[axis])
    return {std::clamp(at, 0, cells - 1), (at < 0) + 2 * (at >= cells)};
  // A division would be five times the code, in a hundred places.
#pragma unroll 1
  while (unsigned(at) >= unsigned(cells)) at += at < 0 ? cells : -cells;
  return {at};
}

// Null unless the place is past a wall that holds a temperature. Past any
// other, nothing is conducted, and any finite number will do.
template <class Real>
__device__ const Real* temperatures_beyond(const Medium<Real>& medium, int axis,
                                           Place place) {
  const auto of = [&](int wall) {
    const WallFaces<Real>& faces = medium.walls[wall];
    return faces.coupling != nullptr ? faces.value : nullptr;
  };
  const Real* low = of(2 * axis);
  const Real* high = of(2 * axis + 1);
  const Real* nearer = place.beyond == 1 ? low : high;
  return place.beyond != 0 ? nearer : nullptr;
}

}  // namespace laplace::heat
