// One thread a cell. The block copies its cells, and a halo one cell wide,
// into shared memory, so each is read from global memory once and not five
// times. The cache already did most of that, so expect no gain.
#include "sim/heat/kernels/cover.cuh"

namespace laplace::heat {

template <class Real>
__global__ void tiled(const Sweep<Real> sweep) {
  extern __shared__ double shared[];
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y + sweep.rows.begin;
  const bool has_cell = x < sweep.nx && y < sweep.rows.end;

  const int row = blockDim.x + 2;
  Real* cell = reinterpret_cast<Real*>(shared) + (threadIdx.y + 1) * row +
               threadIdx.x + 1;
  if (has_cell) {
    cell[0] = sweep.at(x, y);
    if (threadIdx.x == 0) cell[-1] = sweep.west(x, y);
    if (threadIdx.y == 0) cell[-row] = sweep.south(x, y);
    if (threadIdx.x == blockDim.x - 1 || x == sweep.nx - 1) {
      cell[1] = sweep.east(x, y);
    }
    if (threadIdx.y == blockDim.y - 1 || y == sweep.rows.end - 1) {
      cell[row] = sweep.north(x, y);
    }
  }
  __syncthreads();  // Nobody reads the tile until it is whole.
  if (!has_cell) return;

  sweep.write(x, y,
              sweep.next(cell[0], cell[-1], cell[1], cell[-row], cell[row]));
}

int launch_tiled(const AnySweep& any_sweep, int /*steps*/,
                 const Launch& launch) {
  const dim3 block(launch.block.x, launch.block.y);
  const auto bytes = (block.x + 2) * (block.y + 2) * bytes_of(launch.precision);
  cover(any_sweep, block.x, block.y, "tiled", [&](auto sweep, dim3 grid) {
    tiled<<<grid, block, bytes, launch.stream>>>(sweep);
  });
  return 1;
}

}  // namespace laplace::heat
