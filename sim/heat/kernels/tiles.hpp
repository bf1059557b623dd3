// How the resident kernel shares out the grid. Each block gets a tile. Tiles
// overlap, because their edges go stale a cell a step, except along a wall.
#pragma once

#include <algorithm>
#include <optional>

#include "sim/core/portable.hpp"
#include "sim/device/work_model.hpp"

namespace laplace::heat {

// A thread's cells.
struct TilePatch {
  int columns, rows;
};

constexpr TilePatch usual_patch(std::size_t real_bytes) {
  return {16 / static_cast<int>(real_bytes), 8};
}

// For persistent.cu. It takes nearly all of a thread's 255 registers.
constexpr TilePatch large_patch(std::size_t real_bytes) {
  return {32 / static_cast<int>(real_bytes), 22};
}
inline constexpr int most_persistent_threads = 256;

// The tiles along one axis.
class TileLine {
 public:
  // With `ends_flush`, the last tile moves back so as not to pass a wall.
  TileLine(Range written, int cells, bool wraps, int size, int halo,
           bool ends_flush = false)
      : written_(written),
        read_{written.begin - halo, written.end + halo},
        halo_(halo),
        stride_(size - 2 * halo) {
    if (!wraps) read_ = {std::max(read_.begin, 0), std::min(read_.end, cells)};
    if (read_.size() <= size) {
      count_ = 1;
    } else if (stride_ > 0) {
      count_ = divide_up(read_.size() - 2 * halo, stride_);
    }
    last_ = read_.begin + (count_ - 1) * stride_;
    if (ends_flush && !wraps) last_ = std::min(last_, cells - size);
  }

  // 0 if the halos leave nothing of a tile.
  constexpr int count() const { return count_; }
  constexpr int first_cell(int tile) const {
    return tile == count_ - 1 ? last_ : read_.begin + tile * stride_;
  }
  constexpr Range written_by(int tile) const {
    const auto border = [&](int next) {
      return std::max(first_cell(next) + halo_, written_.begin);
    };
    return {tile == 0 ? written_.begin : border(tile),
            tile == count_ - 1 ? written_.end : border(tile + 1)};
  }
  constexpr int writer_of(int cell) const {
    if (count_ == 1 || cell >= last_ + halo_) return count_ - 1;
    return std::clamp((cell - read_.begin - halo_) / stride_, 0, count_ - 1);
  }

 private:
  Range written_;
  Range read_;
  int halo_;
  int stride_;
  int count_ = 0;
  int last_ = 0;  // its first cell
};

struct TilePlan {
  TilePatch patch;
  TileLine across;
  TileLine up;
  int steps;

  // The work's batch is the number of steps.
  TilePlan(const WorkShape& work, Range rows, TilePatch cells)
      : patch(cells),
        across({0, work.nx}, work.nx, work.wraps_x, warp_size * patch.columns,
               round_up(work.batch, patch.columns)),
        up(rows, work.ny, work.wraps_y, work.block.x / warp_size * patch.rows,
           work.batch, patch.rows != usual_patch(work.real_bytes).rows),
        steps(work.batch) {}

  std::int64_t tiles() const {
    return std::int64_t{across.count()} * up.count();
  }

  // In the time that a multiprocessor spends on one warp's step.
  double cost_of_a_step(const WorkShape& work) const {
    constexpr double launch = 120;
    constexpr double trip_to_memory = 4;
    // With fewer warps, a multiprocessor only waits for each one's results.
    constexpr std::int64_t fewest_warps = 6;
    const auto warps = divide_up<std::int64_t>(tiles(), work.multiprocessors) *
                       (work.block.x / warp_size);
    return (launch + static_cast<double>(std::max(warps, fewest_warps)) *
                         (trip_to_memory + steps)) /
           steps;
  }
};

// More steps share the cost of a launch, but need wider halos and so more
// tiles. This takes the best number up to the work's batch.
inline TilePlan plan_tiles(WorkShape work, Range rows) {
  const int wanted = work.batch;
  work.batch = 1;
  TilePlan best(work, rows, usual_patch(work.real_bytes));
  for (const int steps : {2, 3, 4, 6, 8, 12, 16, 24, 36, 48, 72, wanted}) {
    work.batch = std::min(steps, wanted);
    const TilePlan plan(work, rows, best.patch);
    if (plan.tiles() > 0 &&
        plan.cost_of_a_step(work) < best.cost_of_a_step(work)) {
      best = plan;
    }
  }
  return best;
}

// One large tile for each multiprocessor, if those hold the grid and it fills
// enough of them. The plan's steps are those between two exchanges of halos.
inline std::optional<TilePlan> plan_persistent_tiles(WorkShape work) {
  const TilePatch patch = large_patch(work.real_bytes);
  // It has no registers for a second rate, or for a wall within a patch.
  if (!work.has_square_cells || work.block.x > most_persistent_threads ||
      work.nx % patch.columns != 0 ||
      work.ny < work.block.x / warp_size * patch.rows)
    return std::nullopt;
  const int wanted = work.batch;
  for (const int steps : {16, 8}) {
    work.batch = steps;
    const TilePlan plan(work, {0, work.ny}, patch);
    if (wanted > steps && plan.tiles() <= work.multiprocessors &&
        2 * plan.tiles() > work.multiprocessors)
      return plan;
  }
  return std::nullopt;
}

}  // namespace laplace::heat
