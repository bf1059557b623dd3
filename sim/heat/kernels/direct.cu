// One thread a cell. The threads of a warp sit side by side in a row, so each
// of their reads coalesces into one run of memory.
#include "sim/heat/kernels/cover.cuh"

namespace laplace::heat {

template <class Real>
__global__ void direct(const Sweep<Real> sweep) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + sweep.rows.begin;
  if (x >= sweep.nx || y >= sweep.rows.end) return;

  sweep.write(x, y,
              sweep.next(sweep.at(x, y), sweep.west(x, y), sweep.east(x, y),
                         sweep.south(x, y), sweep.north(x, y)));
}

int launch_direct(const AnySweep& any_sweep, int /*steps*/,
                  const Launch& launch) {
  const dim3 block(launch.block.x, launch.block.y);
  cover(any_sweep, block.x, block.y, "direct", [&](auto sweep, dim3 grid) {
    direct<<<grid, block, 0, launch.stream>>>(sweep);
  });
  return 1;
}

}  // namespace laplace::heat
