// One thread a cell, the wrong way round on purpose. The threads of a warp sit
// one above another, a whole row apart in memory, so no read coalesces.
#include "sim/heat/kernels/cover.cuh"

namespace laplace::heat {

template <class Real>
__global__ void strided(const Sweep<Real> sweep) {
  const int x = blockIdx.x * blockDim.y + threadIdx.y;
  const int y = blockIdx.y * blockDim.x + threadIdx.x + sweep.rows.begin;
  if (x >= sweep.nx || y >= sweep.rows.end) return;

  sweep.write(x, y,
              sweep.next(sweep.at(x, y), sweep.west(x, y), sweep.east(x, y),
                         sweep.south(x, y), sweep.north(x, y)));
}

int launch_strided(const AnySweep& any_sweep, int /*steps*/,
                   const Launch& launch) {
  const dim3 block(launch.block.x, launch.block.y);
  cover(any_sweep, block.y, block.x, "strided", [&](auto sweep, dim3 grid) {
    strided<<<grid, block, 0, launch.stream>>>(sweep);
  });
  return 1;
}

}  // namespace laplace::heat
