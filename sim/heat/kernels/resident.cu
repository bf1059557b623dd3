// For a grid so small that a launch costs more than a step. Each block loads
// one tile into its registers, and takes many steps there before it writes.
//
// A warp holds eight rows of the tile, and each lane 16 bytes of each row.
// Neighbours to the side come by shuffle. Only a warp's lowest and highest
// rows go through shared memory.
#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/intrinsics.cuh"
#include "sim/heat/kernels/cells.cuh"
#include "sim/heat/kernels/tiles.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// False if it does not suit the grid.
bool launch_persistent(const AnySweep& sweep, int steps, const Launch& launch);

namespace {

constexpr int rows = usual_patch(sizeof(float)).rows;
static_assert(max_block_threads / warp_size * rows <= wall_margin);

// A thread's cells, whose lower left one is (x, y), and the ring round them.
template <class Real>
struct Patch {
  static constexpr int columns = usual_patch(sizeof(Real)).columns;
  using Row = Cells<Real, columns>;

  int x, y;
  Row cells[rows];
  Row below, above;
  Real west[rows], east[rows];
  Real left[rows], right[rows];  // the offsets of those walls
  Row bottom, top;

  __device__ void load(const Sweep<Real>& sweep) {
    bottom.load(sweep.bottom.offsets + x);
    top.load(sweep.top.offsets + x);
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      left[j] = sweep.left.offsets[y + j];
      right[j] = sweep.right.offsets[y + j];
      const int row = inside(y + j, sweep.ny, sweep.wraps_y);
      if (x >= 0 && x + columns <= sweep.nx) {
        cells[j].load(sweep.in + row * sweep.pitch + x);
        continue;
      }
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        cells[j].at[k] = sweep.at(inside(x + k, sweep.nx, sweep.wraps_x), row);
      }
    }
  }

  // What a patch holds beyond a wall is never a result, so ghost cells can
  // take those places.
  __device__ void place_ghosts(const Sweep<Real>& sweep) {
    if (!sweep.wraps_x && x == 0) {
#pragma unroll
      for (int j = 0; j < rows; ++j) {
        west[j] = fma(sweep.left.gain, cells[j].at[0], left[j]);
      }
    }
    if (!sweep.wraps_x && Range{x, x + columns}.contains(sweep.nx - 1)) {
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        if (x + k != sweep.nx - 1) continue;
#pragma unroll
        for (int j = 0; j < rows; ++j) {
          (k + 1 < columns ? cells[j].at[k + 1] : east[j]) =
              fma(sweep.right.gain, cells[j].at[k], right[j]);
        }
      }
    }
    if (sweep.wraps_y) return;
    if (y == 0) below = ghost_row(sweep.bottom.gain, cells[0], bottom);
    if (!Range{y, y + rows}.contains(sweep.ny - 1)) return;
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      if (y + j != sweep.ny - 1) continue;
      (j + 1 < rows ? cells[j + 1] : above) =
          ghost_row(sweep.top.gain, cells[j], top);
    }
  }

  static __device__ Row ghost_row(Real gain, Row row, const Row& offsets) {
#pragma unroll
    for (int k = 0; k < columns; ++k) {
      row.at[k] = fma(gain, row.at[k], offsets.at[k]);
    }
    return row;
  }

  __device__ void step(Rates<Real> rate, bool is_square) {
    Row south = below;
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      const Row row = cells[j];
      const Row north = j + 1 < rows ? cells[j + 1] : above;
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        cells[j].at[k] =
            update(rate, is_square, row.at[k], k > 0 ? row.at[k - 1] : west[j],
                   k + 1 < columns ? row.at[k + 1] : east[j], south.at[k],
                   north.at[k]);
      }
      south = row;
    }
  }
};

template <int max_threads, bool is_square, class Real>
__global__ void __launch_bounds__(max_threads)
    resident(const Sweep<Real> sweep, const TilePlan plan) {
  using Row = typename Patch<Real>::Row;
  __shared__ Row lowest[max_threads], highest[max_threads];

  const int column = blockIdx.x % plan.across.count();
  const int row = blockIdx.x / plan.across.count();
  const int me = threadIdx.x;
  const int warp = cuda::uniform(me / warp_size);
  Patch<Real> patch;
  patch.x = plan.across.first_cell(column) + me % warp_size * patch.columns;
  patch.y = plan.up.first_cell(row) + warp * rows;
  patch.load(sweep);

  for (int step = 0; step < plan.steps; ++step) {
    lowest[me] = patch.cells[0];
    highest[me] = patch.cells[rows - 1];
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      patch.west[j] = patch.cells[j].west();
      patch.east[j] = patch.cells[j].east();
    }
    __syncthreads();  // Every warp's rows are there before any is read.
    patch.below = highest[max(me - warp_size, 0)];
    patch.above = lowest[min(me + warp_size, int(blockDim.x) - 1)];
    __syncthreads();  // All have read them before they are replaced.
    patch.place_ghosts(sweep);
    patch.step(sweep.rate, is_square);
  }

  if (!plan.across.written_by(column).contains(patch.x)) return;
#pragma unroll
  for (int j = 0; j < rows; ++j) {
    if (plan.up.written_by(row).contains(patch.y + j))
      patch.cells[j].store(sweep.out + (patch.y + j) * sweep.pitch + patch.x);
  }
}

template <int max_threads, class Real>
int launch_within(const Sweep<Real>& sweep, int steps, const Launch& launch) {
  const TilePlan plan =
      plan_tiles({launch.block, steps, sizeof(Real), sweep.nx, sweep.ny,
                  launch.device.multiprocessors, sweep.wraps_x, sweep.wraps_y},
                 sweep.rows);
  const auto kernel = sweep.rate.is_square()
                          ? resident<max_threads, true, Real>
                          : resident<max_threads, false, Real>;
  kernel<<<plan.tiles(), launch.block.x, 0, launch.stream>>>(sweep, plan);
  cuda::check_launch("resident");
  return plan.steps;
}

}  // namespace

int launch_resident(const AnySweep& any_sweep, int steps,
                    const Launch& launch) {
  if (launch_persistent(any_sweep, steps, launch)) return steps;
  return std::visit(
      [&](const auto& sweep) {
        // A large block can launch only if the compiler saves registers.
        return launch.block.x <= 512
                   ? launch_within<512>(sweep, steps, launch)
                   : launch_within<max_block_threads>(sweep, steps, launch);
      },
      any_sweep);
}

}  // namespace laplace::heat
