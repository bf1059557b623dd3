// Both CPU kernels for any problem: on one core, or with the rows shared among
// all. Cells that touch no wall take a loop with no tests in it.
#include "sim/core/parallel.hpp"
#include "sim/device/cpu/hardware_fma.hpp"
#include "sim/heat/problem/medium.hpp"

namespace laplace::heat {

template <class Real>
[[gnu::flatten]] void update_row(const MediumSweep<Real> sweep, int row) {
  const Grid& grid = sweep.medium.grid;
  const auto [first, y, z] = grid.cell_in_row(0, row);
  const int last = grid.cells[0] - 1;
  bool is_along_wall = false;
  for (int wall = 2; wall < 2 * grid.dimensions; ++wall) {
    is_along_wall = is_along_wall || sweep.medium.is_at(wall, {first, y, z});
  }
  if (is_along_wall) {
    for (int x = first; x <= last; ++x) sweep.update({x, y, z});
    return;
  }
  sweep.update({first, y, z});
  for (int x = first + 1; x < last; ++x)
    sweep.template update<false>({x, y, z});
  sweep.update({last, y, z});
}

int launch_cpu_medium(const AnyMediumSweep& any_sweep, int /*steps*/,
                      const Launch& launch) {
  std::visit(
      [&](const auto& sweep) {
        const Grid& grid = sweep.medium.grid;
        const int threads = launch.kernel.threaded ? launch.threads : 1;
        parallel_for(grid.rows(), threads_for(4 * grid.count(), threads),
                     [&](std::int64_t row) {
                       with_hardware_fma([&] { update_row(sweep, int(row)); });
                     });
      },
      any_sweep);
  return 1;
}

}  // namespace laplace::heat
