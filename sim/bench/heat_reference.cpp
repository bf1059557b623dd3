#include "sim/bench/heat_reference.hpp"

#include <algorithm>
#include <cmath>

#include "sim/bench/heat_problem.hpp"
#include "sim/core/parallel.hpp"

namespace laplace {
namespace {

using CellBox = std::array<Range, 3>;

template <class Visit>
void for_each_cell(const CellBox& box, const Visit& visit) {
  for (int z = box[2].begin; z < box[2].end; ++z) {
    for (int y = box[1].begin; y < box[1].end; ++y) {
      for (int x = box[0].begin; x < box[0].end; ++x) visit(Cell{x, y, z});
    }
  }
}

// Cut off at the walls.
CellBox widened(CellBox box, int reach, const Cell& cells) {
  for (int axis = 0; axis < 3; ++axis) {
    box[axis] = {std::max(box[axis].begin - reach, 0),
                 std::min(box[axis].end + reach, cells[axis])};
  }
  return box;
}

// The patch is worked with a margin, treated as if it ended at walls: nothing from there reaches
// the patch in so few steps. A wall is a rim of cells that never change.
std::vector<double> solve_patch(const Scene& scene, const CellBox& patch) {
  const heat::Settings& settings = *scene.heat();
  const int dimensions = settings.dimensions();
  const CellBox box = widened(patch, HeatReference::steps, settings.cells());
  std::array<std::size_t, 4> stride{1};
  std::size_t first = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int rim = axis < dimensions ? 1 : 0;
    stride[axis + 1] = stride[axis] * (box[axis].size() + 2 * rim);
    first += rim * stride[axis];
  }
  const std::size_t count = stride[3];
  const auto place = [&](const Cell& cell) {
    std::size_t index = first;
    for (int axis = 0; axis < 3; ++axis) index += stride[axis] * (cell[axis] - box[axis].begin);
    return index;
  };

  std::vector<double> now(count, bench_wall_temperature);
  std::vector<double> resistance(
      count, is_heated(settings) ? 1 / bench_convection : 0);  // from a cell's centre to its faces
  std::vector<double> warming(count);                          // in a step, for each unit of inflow
  for_each_cell(box, [&](const Cell& cell) {
    const heat::Material& own = bench_materials[settings.regions.empty() ? 0 : material_at(cell)];
    const std::size_t i = place(cell);
    now[i] = noise_at(cell[0], std::int64_t{cell[2]} * settings.ny() + cell[1]);
    resistance[i] = 0.5 / own.conductivity;
    warming[i] = scene.time.dt.value_or(0) / own.capacity;
  });
  std::vector<double> next = now;
  for (int step = 1; step <= HeatReference::steps; ++step, now.swap(next)) {
    // Only what can still reach the patch.
    const CellBox live = widened(patch, HeatReference::steps - step, settings.cells());
    for_each_cell(live, [&](const Cell& cell) {
      const std::size_t i = place(cell);
      double inflow = is_heated(settings) ? bench_source * (cell[0] + 0.5) / settings.nx() : 0;
      for (int axis = 0; axis < dimensions; ++axis) {
        for (const std::size_t other : {i - stride[axis], i + stride[axis]}) {
          inflow += (now[other] - now[i]) / (resistance[other] + resistance[i]);
        }
      }
      next[i] = now[i] + warming[i] * inflow;
    });
  }
  std::vector<double> values;
  for_each_cell(patch, [&](const Cell& cell) { values.push_back(now[place(cell)]); });
  return values;
}

}  // namespace

HeatReference::HeatReference(const Scene& scene) {
  const Cell cells = scene.heat()->cells();
  const bool is_solid = scene.heat()->dimensions() == 3;
  const int half_width = is_solid ? 12 : 80;
  for_each_cell({{{0, 3}, {0, 3}, {0, is_solid ? 3 : 1}}}, [&](const Cell& halves) {
    CellBox centre;
    for (int axis = 0; axis < 3; ++axis) {
      const int at = cells[axis] * halves[axis] / 2;
      centre[axis] = {at, at};
    }
    patches_.push_back({widened(centre, half_width, cells)});
  });
  parallel_for(std::ssize(patches_), default_thread_count(),
               [&](std::int64_t k) { patches_[k].values = solve_patch(scene, patches_[k].box); });
}

double HeatReference::error_of(const heat::Field& found, const heat::Grid& slab,
                               const Ranks& ranks) const {
  double errors = 0;
  double sizes = 0;
  for (const Patch& patch : patches_) {
    auto next = patch.values.begin();
    for_each_cell(patch.box, [&](Cell cell) {
      const double expected = *next++;
      cell[slab.last_axis()] -= slab.first_layer;
      if (!Range{0, slab.layers()}.contains(cell[slab.last_axis()])) return;
      errors += std::pow(found.at(cell[0], cell[1], cell[2]) - expected, 2);
      sizes += std::pow(expected, 2);
    });
  }
  std::array sums{errors, sizes};
  ranks.add_up(sums);
  return std::sqrt(sums[0] / sums[1]);
}

}  // namespace laplace
