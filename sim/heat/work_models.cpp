#include "sim/heat/work_models.hpp"

#include <algorithm>
#include <vector>

#include "sim/heat/kernels/strips.hpp"
#include "sim/heat/kernels/tiles.hpp"

namespace laplace::heat {
namespace {

// Three sums and two multiply-adds.
constexpr double flops_per_cell = 7;

}  // namespace

// A pass reads each cell once and writes it once.
Cost cost_of_rows(const WorkShape& work) {
  return {flops_per_cell, 2.0 * work.real_bytes / work.batch};
}

// Memory moves in sectors, however little of one a warp wants.
Cost cost_of_columns(const WorkShape& /*work*/) {
  constexpr double sector_bytes = 32;
  return {flops_per_cell, 2 * sector_bytes};
}

// Strips overlap, so some cells are read twice.
Cost cost_of_strips(const WorkShape& work) {
  const double reads = static_cast<double>(strip_width) / strip_stride(work.batch);
  return {flops_per_cell, (reads + 1) * work.real_bytes / work.batch};
}

OwnerMap cells_along_rows(const WorkShape& work) {
  const Block block = work.block;
  return [block, across = divide_up(work.nx, block.x)](int x, int y) {
    return Owner{y / block.y * across + x / block.x, y % block.y * block.x + x % block.x};
  };
}

OwnerMap cells_along_columns(const WorkShape& work) {
  const Block block = work.block;
  return [block, across = divide_up(work.nx, block.y)](int x, int y) {
    return Owner{y / block.x * across + x / block.y, x % block.y * block.x + y % block.x};
  };
}

OwnerMap cells_in_tiles(const WorkShape& work) {
  if (work.multiprocessors == 0) return {};
  const TilePlan usual(work, {0, work.ny}, usual_patch(work.real_bytes));
  return [plan = plan_persistent_tiles(work).value_or(usual)](int x, int y) {
    const int column = plan.across.writer_of(x);
    const int row = plan.up.writer_of(y);
    const int warp = (y - plan.up.first_cell(row)) / plan.patch.rows;
    return Owner{row * plan.across.count() + column,
                 warp * warp_size + (x - plan.across.first_cell(column)) / plan.patch.columns};
  };
}

OwnerMap cells_in_strips(const WorkShape& work) {
  if (work.multiprocessors == 0) return {};
  const int steps = work.batch;
  const int stride = strip_stride(steps);
  const StripPlan plan(work.nx, work.ny, {0, work.ny}, steps,
                       work.multiprocessors * max_threads(steps, work.real_bytes) / warp_size);
  // For each strip: the row after each of its pieces, and the piece's number, from the bottom up.
  std::vector<std::vector<std::pair<int, int>>> strips(divide_up(work.nx, stride));
  for (int index = 0; index < plan.pieces(); ++index) {
    const Piece piece = plan.piece(index);
    strips[piece.strip].emplace_back(piece.rows.end, index);
  }
  for (auto& pieces : strips) std::ranges::sort(pieces);

  return [strips, steps, stride, warps = work.block.x / warp_size](int x, int y) {
    const int warp =
        std::ranges::upper_bound(strips[x / stride], y, {}, &std::pair<int, int>::first)->second;
    const int lane = (x % stride + strip_halo(steps)) / cells_per_lane;
    return Owner{warp / warps, warp % warps * warp_size + lane};
  };
}

}  // namespace laplace::heat
