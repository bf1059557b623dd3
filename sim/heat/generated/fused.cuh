// Several stages of the inside of a 2D grid, for one trip through memory.
// Follows an Update. `direct` takes the cells near the edges, so this knows no
// walls.
//
// A warp streams up a strip of 128 columns, four to a lane. Each stage keeps
// its last two rows in registers, and passes what it makes to the next. Each
// spoils one more column at either side, and the strips overlap by that much.
#pragma once

constexpr int columns = 4;
constexpr int strip_width = 32 * columns;
constexpr int rows_prefetched = 3;
constexpr int halo = (stages + columns - 1) / columns * columns;

struct alignas(rows_are_aligned ? 16 : sizeof(Real)) Columns {
  Real at[columns];
};

struct Row {
  State at[columns];
};

template <int lanes_away>
__device__ State from_other_lane(const State& own) {
  State other;
#pragma unroll
  for (int k = 0; k < State::size; ++k) {
    other.at[k] = lanes_away < 0 ? __shfl_up_sync(~0U, own.at[k], 1)
                                 : __shfl_down_sync(~0U, own.at[k], 1);
  }
  return other;
}

class Pipeline {
 public:
  __device__ Pipeline(Update& update, const Grid& grid, int x)
      : update_(update), grid_(grid), x_(x) {
#pragma unroll
    for (int k = 0; k < columns; ++k) places_[k] = grid.centres[0][x + k];
  }

  // Takes row y in, and gives back row y - stages, stepped. A stage has true
  // values once the pipeline has been `filled` with two rows for each so far.
  __device__ Row push(Row arriving, int y, int filled) {
    Row start;
#pragma unroll
    for (int stage = 0; stage < stages; ++stage) {
#pragma unroll
      for (State& state : arriving.at) update_.complete(state, grid_);
      const Row& here = here_[stage];
      const State west = from_other_lane<-1>(here.at[columns - 1]);
      const State east = from_other_lane<1>(here.at[0]);
      const int row = min(max(y - stage - 1, 0), grid_.cells[1] - 1);
      Row next;
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        Cell cell = cell_at(grid_, x_ + k, row, 0);
        cell.place[0] = places_[k];
        const State beside[] = {k > 0 ? here.at[k - 1] : west,
                                k + 1 < columns ? here.at[k + 1] : east,
                                below_[stage].at[k], arriving.at[k]};
        const bool is_second = order == 2 && stage % 2 == 1;
        next.at[k] = update_.step(stage, cell, here.at[k], beside,
                                  is_second ? start.at + k : nullptr, 0,
                                  filled >= 2 * stage + 2, stage == 0);
      }
      start = below_[stage];
      below_[stage] = here;
      here_[stage] = arriving;
      arriving = next;
    }
    return arriving;
  }

 private:
  Update& update_;
  const Grid& grid_;
  int x_;
  Real places_[columns];
  Row below_[stages] = {};
  Row here_[stages] = {};
};

__device__ inline Row load_row(const Grid& grid, const Real* lane, int y) {
  Row row;
#pragma unroll
  for (int field = 0; field < fields; ++field) {
    const Real* own = lane + field * grid.field_stride;
    const auto values =
        *(const Columns*)(own + min(y, grid.cells[1] - 1) * grid.pitch);
    for (int k = 0; k < columns; ++k) row.at[k].at[field] = values.at[k];
    const Real* later =
        own + min(y + rows_prefetched, grid.cells[1] - 1) * grid.pitch;
    asm volatile("prefetch.global.L2 [%0];" ::"l"(later));
  }
  return row;
}

extern "C" __global__ void __launch_bounds__(block_threads, 1)
    fused(const __grid_constant__ Numbers numbers,
          const __grid_constant__ Scheme scheme,
          const __grid_constant__ Grid grid, const Real* __restrict__ in,
          Real* __restrict__ out, const laplace::heat::Rectangle inside,
          int strips, int piece_rows) {
  const int piece =
      __shfl_sync(~0U, (blockIdx.x * block_threads + threadIdx.x) / 32, 0);
  const int offset = threadIdx.x % 32 * columns;
  // The last strip moves left, to end where the grid does.
  const int x = min(piece % strips * (strip_width - 2 * halo),
                    inside.right + halo - strip_width) +
                offset;
  const bool stays_fresh = offset >= halo && offset < strip_width - halo;
  const int bottom = inside.bottom + piece / strips * piece_rows;
  const int first = bottom - stages;
  const int end =
      bottom < inside.top ? min(bottom + piece_rows, inside.top) + stages : 0;

  Update update{numbers, scheme};
  Pipeline pipeline(update, grid, x);
  // Loads run a row ahead, to hide their latency.
  Row ahead = load_row(grid, in + x, first);
  for (int turn = first; turn < end; turn += 3) {
    // In three turns a row comes back to its registers, so none is moved.
#pragma unroll
    for (int y = turn; y < turn + 3; ++y) {
      const Row arriving = ahead;
      ahead = load_row(grid, in + x, y + 1);
      const int filled = y < end ? y - first : 0;
      const Row result = pipeline.push(arriving, y, filled);
      if (filled < 2 * stages || !stays_fresh) continue;
      for (const State& state : result.at) update.check(state, grid);
#pragma unroll
      for (int field = 0; field < fields; ++field) {
        Columns values;
        for (int k = 0; k < columns; ++k) values.at[k] = result.at[k].at[field];
        *(Columns*)(out + x + field * grid.field_stride +
                    (y - stages) * grid.pitch) = values;
      }
    }
  }
  update.finish(stays_fresh);
}
