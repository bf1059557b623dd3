#pragma once

#include <algorithm>

#include "sim/core/cuda/handles.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// Calls launch(sweep, grid) so that blocks of `width` by `height` cells cover
// the sweep. A tall one takes several launches: CUDA allows 65,535 blocks in y.
template <class Launcher>
void cover(const AnySweep& any_sweep, int width, int height, const char* name,
           const Launcher& launch) {
  const int rows_per_launch = 65535 * height;
  std::visit(
      [&](auto sweep) {
        const Range rows = sweep.rows;
        for (int y = rows.begin; y < rows.end; y += rows_per_launch) {
          sweep.rows = {y, std::min(y + rows_per_launch, rows.end)};
          launch(sweep, dim3(divide_up(sweep.nx, width),
                             divide_up(sweep.rows.size(), height)));
          cuda::check_launch(name);
        }
      },
      any_sweep);
}

}  // namespace laplace::heat
