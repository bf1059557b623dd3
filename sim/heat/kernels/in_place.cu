// WRONG ON PURPOSE. One thread a cell, writing into the grid that the others
// are still reading. A neighbour may be from this step or the last, whichever
// warp came first, so the result changes from run to run.
#include "sim/heat/kernels/cover.cuh"

namespace laplace::heat {

template <class Real>
__global__ void in_place(Sweep<Real> sweep) {
  sweep.in = sweep.out;  // The bug: one grid for both old and new.
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + sweep.rows.begin;
  if (x >= sweep.nx || y >= sweep.rows.end) return;

  sweep.write(x, y,
              sweep.next(sweep.at(x, y), sweep.west(x, y), sweep.east(x, y),
                         sweep.south(x, y), sweep.north(x, y)));
}

int launch_in_place(const AnySweep& any_sweep, int /*steps*/,
                    const Launch& launch) {
  const dim3 block(launch.block.x, launch.block.y);
  cover(any_sweep, block.x, block.y, "in-place", [&](auto sweep, dim3 grid) {
    in_place<<<grid, block, 0, launch.stream>>>(sweep);
  });
  return 1;
}

}  // namespace laplace::heat
