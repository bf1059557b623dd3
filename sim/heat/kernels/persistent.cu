// `resident` for a grid that just fits in the GPU's registers. Each
// multiprocessor keeps one large tile there for the whole launch. Whenever the
// tiles' halos have gone stale, they exchange only those, through the output.
#include <cooperative_groups.h>

#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/intrinsics.cuh"
#include "sim/heat/kernels/cells.cuh"
#include "sim/heat/kernels/tiles.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {
namespace {

// A thread's cells, whose lower left one is (x, y).
template <class Real>
struct LargePatch {
  static constexpr int columns = large_patch(sizeof(Real)).columns;
  static constexpr int rows = large_patch(sizeof(Real)).rows;
  static_assert(most_persistent_threads / warp_size * rows <= wall_margin &&
                warp_size * columns <= wall_margin);
  using Row = Cells<Real, columns>;

  // A warp's shared memory. Two sets of rows take turns, so that one barrier a
  // step is enough.
  struct Borders {
    Row lowest[2][warp_size], highest[2][warp_size];
    Cells<Real, rows> left, right;  // the offsets of those walls
  };

  const Sweep<Real>& sweep;
  int x, y;
  Row cells[rows];

  // A bit for each row that is in the range.
  __device__ unsigned rows_in(Range range) const {
    const auto below = [&](int row) {
      return (1U << std::clamp(row - y, 0, +rows)) - 1;
    };
    return below(range.end) & ~below(range.begin);
  }

  // Past a wall, any cells will do.
  __device__ void load(const Real* grid, unsigned chosen) {
    grid += wrap(cuda::afresh(x), sweep.nx);
    int row = inside(cuda::afresh(y), sweep.ny, sweep.wraps_y);
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      if (chosen >> j & 1) cells[j].load(grid + row * int(sweep.pitch));
      row = row + 1 < sweep.ny ? row + 1 : 0;
    }
  }

  __device__ void store(unsigned chosen) const {
    Real* first = cuda::afresh(sweep.out + y * sweep.pitch + x);
#pragma unroll
    for (int j = 0; j < rows; ++j) {
      if (chosen >> j & 1) cells[j].store(first + j * int(sweep.pitch));
    }
  }

  // The row in `shared`, or the ghosts if `row` is at the wall.
  __device__ Row next_to(const Row& row, const Row& shared, bool is_at_wall,
                         const Ghosts<Real>& wall) const {
    Row next;
    next.load(is_at_wall ? wall.offsets + x : shared.at);
#pragma unroll
    for (int k = 0; k < columns; ++k) {
      if (is_at_wall) next.at[k] = fma(wall.gain, row.at[k], next.at[k]);
    }
    return next;
  }

  // All sums that need a row are ready a turn before it changes, so no cell
  // needs a second register.
  // NOLINTNEXTLINE(readability-function-cognitive-complexity): it unrolls flat
  __device__ void step(const Row& south, const Row& north, const Borders& own) {
    const bool is_first = !sweep.wraps_x && x == 0;
    const bool is_last = !sweep.wraps_x && x + columns == sweep.nx;
    Row across{}, along{}, next_along{};
#pragma unroll
    for (int j = -2; j < rows; ++j) {
#pragma unroll
      for (int k = 0; j >= 0 && k < columns; ++k) {
        cells[j].at[k] =
            update(sweep.rate, true, cells[j].at[k], across.at[k], along.at[k]);
      }
      along = next_along;
      if (j + 1 >= 0 && j + 1 < rows) {
        const Row& row = cells[j + 1];
        const Real left = fma(sweep.left.gain, row.at[0], own.left.at[j + 1]);
        const Real right =
            fma(sweep.right.gain, row.at[columns - 1], own.right.at[j + 1]);
        const Real west = row.west(), east = row.east();
#pragma unroll
        for (int k = 0; k < columns; ++k) {
          across.at[k] =
              (k > 0 ? row.at[k - 1] : (is_first ? left : west)) +
              (k + 1 < columns ? row.at[k + 1] : (is_last ? right : east));
        }
      }
      if (j + 2 < rows) {
        const Row below = j + 1 >= 0
                              ? cells[j + 1]
                              : next_to(cells[0], south,
                                        !sweep.wraps_y && y == 0, sweep.bottom);
        const Row above =
            j + 3 < rows
                ? cells[j + 3]
                : next_to(cells[rows - 1], north,
                          !sweep.wraps_y && y + rows == sweep.ny, sweep.top);
#pragma unroll
        for (int k = 0; k < columns; ++k)
          next_along.at[k] = below.at[k] + above.at[k];
      }
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        cuda::finish(across.at[k]);
        cuda::finish(next_along.at[k]);
        cuda::finish(cells[max(j, 0)].at[k]);
      }
    }
  }
};

template <class Real>
__global__ void __launch_bounds__(most_persistent_threads, 1)
    persistent(const __grid_constant__ Sweep<Real> sweep, const TilePlan plan,
               int steps) {
  using Patch = LargePatch<Real>;
  __shared__
      typename Patch::Borders borders[most_persistent_threads / warp_size];

  const int column = blockIdx.x % plan.across.count();
  const int row = blockIdx.x / plan.across.count();
  const int lane = threadIdx.x % warp_size;
  const int warp = cuda::uniform(threadIdx.x / warp_size);
  auto& own = borders[warp];
  const auto& south = borders[max(warp - 1, 0)];
  const auto& north = borders[min(warp + 1, int(blockDim.x / warp_size) - 1)];
  Patch patch{sweep, plan.across.first_cell(column) + lane * Patch::columns,
              plan.up.first_cell(row) + warp * Patch::rows};
  const int wall_row = min(lane, Patch::rows - 1);
  own.left.at[wall_row] = sweep.left.offsets[patch.y + wall_row];
  own.right.at[wall_row] = sweep.right.offsets[patch.y + wall_row];

  // The rows that are this tile's own, at least `margin` cells from its edge.
  const auto within = [&](int margin) {
    const Range across = plan.across.written_by(cuda::afresh(column));
    const Range up = plan.up.written_by(cuda::afresh(row));
    const bool is_within = patch.x >= across.begin + margin &&
                           patch.x + Patch::columns <= across.end - margin;
    return is_within ? patch.rows_in({up.begin + margin, up.end - margin}) : 0;
  };

  patch.load(sweep.in, ~0U);
  for (int step = 0;;) {
    do {
      own.lowest[step & 1][lane] = patch.cells[0];
      own.highest[step & 1][lane] = patch.cells[Patch::rows - 1];
      __syncthreads();  // Every warp's rows are there before any is read.
      patch.step(south.highest[step & 1][lane], north.lowest[step & 1][lane],
                 own);
      ++step;
    } while (step % plan.steps != 0 && step < steps);

    const auto grid = cooperative_groups::this_grid();
    if (step > plan.steps) grid.sync();  // All have read the last rims.
    const unsigned written = within(0);
    patch.store(step < steps ? written & ~within(plan.steps) : written);
    if (step == steps) return;
    grid.sync();  // All rims are there before any is read.
    patch.load(sweep.out, ~written);
  }
}

template <class Real>
bool try_launch(const Sweep<Real>& sweep, int steps, const Launch& launch) {
  auto plan = plan_persistent_tiles(
      {launch.block, steps, sizeof(Real), sweep.nx, sweep.ny,
       launch.device.multiprocessors, sweep.wraps_x, sweep.wraps_y,
       sweep.rate.is_square()});
  if (!plan || sweep.rows.size() < sweep.ny) return false;
  const auto* kernel = reinterpret_cast<const void*>(persistent<Real>);
  if (cuda::cooperative_blocks(kernel, launch.block.x, 0) < plan->tiles())
    return false;
  Sweep<Real> argument = sweep;
  void* arguments[] = {&argument, &*plan, &steps};
  cuda::check(cudaLaunchCooperativeKernel(kernel, plan->tiles(), launch.block.x,
                                          arguments, 0, launch.stream),
              "launching resident's persistent tiles");
  return true;
}

}  // namespace

bool launch_persistent(const AnySweep& any_sweep, int steps,
                       const Launch& launch) {
  return std::visit(
      [&](const auto& sweep) { return try_launch(sweep, steps, launch); },
      any_sweep);
}

}  // namespace laplace::heat
