// One stage of any grid, with its walls, a cell at a time. Follows an Update.
#pragma once

using Stage = laplace::heat::KernelStage<Real>;

// The cells below the hole come first, then those above, then those beside it.
__device__ inline Cell cell_outside(const Grid& grid,
                                    const laplace::heat::Rectangle& hole,
                                    unsigned number) {
  const unsigned width = grid.cells[0];
  const unsigned hole_rows = hole.top - hole.bottom;
  const unsigned in_whole_rows =
      width * (grid.cells[1] * grid.cells[2] - hole_rows);
  if (number < in_whole_rows) {
    unsigned row = number / width;
    if (row >= hole.bottom) row += hole_rows;
    if (dimensions < 3) return cell_at(grid, number % width, row, 0);
    return cell_at(grid, number % width, row % grid.cells[1],
                   row / grid.cells[1]);
  }
  const unsigned hole_columns = hole.right - hole.left;
  const unsigned x = (number - in_whole_rows) % (width - hole_columns);
  const unsigned y = (number - in_whole_rows) / (width - hole_columns);
  return cell_at(grid, x < hole.left ? x : x + hole_columns, hole.bottom + y,
                 0);
}

extern "C" __global__ void __launch_bounds__(256)
    direct(const __grid_constant__ Numbers numbers,
           const __grid_constant__ Scheme scheme,
           const __grid_constant__ Grid grid, const Stage stage) {
  Update update{numbers, scheme};
  const auto load = [&](const Real* from, long long i) {
    State state;
#pragma unroll
    for (int field = 0; field < fields; ++field)
      state.at[field] = from[field * grid.field_stride + i];
    update.complete(state, grid);
    return state;
  };
  for (unsigned number = blockIdx.x * blockDim.x + threadIdx.x;
       number < stage.count; number += gridDim.x * blockDim.x) {
    const Cell cell = cell_outside(grid, stage.hole, number);
    const int layer = cell.at[dimensions - 1];
    if (layer < stage.first_layer || layer >= stage.end_layer) continue;
    const long long i = cell.index();
    State beside[2 * dimensions];
    unsigned walls = 0;
#pragma unroll
    for (int wall = 0; wall < 2 * dimensions; ++wall) {
      const int axis = wall / 2;
      const int last = grid.cells[axis] - 1;
      const bool is_end = cell.at[axis] == (wall % 2 == 0 ? 0 : last);
      const int ahead = is_end ? (grid.wraps[axis] ? -last : 0) : 1;
      const long long stride =
          axis == 0 ? 1 : grid.pitch * (axis == 1 ? 1 : grid.cells[1]);
      beside[wall] =
          load(stage.in, i + (wall % 2 == 0 ? -ahead : ahead) * stride);
      if (is_end && !grid.wraps[axis]) walls |= 1U << wall;
    }
    const State own = load(stage.in, i);
    const auto step = [&](const State* start) {
      return update.step(0, cell, own, beside, start, walls, true,
                         stage.is_first);
    };
    State next;
    if (order == 2 && stage.start != nullptr) {
      const State start = load(stage.start, i);
      next = step(&start);
    } else {
      next = step(nullptr);
    }
#pragma unroll
    for (int field = 0; field < fields; ++field)
      stage.out[field * grid.field_stride + i] = next.at[field];
    update.check(next, grid);
  }
  update.finish(true);
}
