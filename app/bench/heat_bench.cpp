#include <algorithm>
#include <cmath>

#include "app/bench/bench.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/kernel_table.hpp"

namespace laplace::app {
namespace {

constexpr int checked_steps = 24;

// White noise between 0 and 1. On a smooth field this fine, floats would hardly change, and a
// kernel that did nothing would pass the check.
double rough(int x, int y) {
  std::uint64_t bits = (static_cast<std::uint64_t>(y) << 32U | static_cast<std::uint64_t>(x)) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29U)) * 0x9E3779B97F4A7C15ULL;
  return static_cast<double>(bits >> 40U) * 0x1p-24;
}

heat::Field rough_field(int nx, int ny, Precision precision) {
  heat::Field field(nx, ny, precision);
  std::visit(
      [&]<class Real>(std::vector<Real>& cells) {
        parallel_for(ny, default_thread_count(), [&](std::int64_t y) {
          for (int x = 0; x < nx; ++x) {
            cells[y * nx + x] = static_cast<Real>(rough(x, static_cast<int>(y)));
          }
        });
      },
      field.values);
  return field;
}

struct Squares {
  double error = 0;
  double size = 0;
};

// Steps a patch of the grid in float64, sharing no code with the kernels. The patch is worked with
// a margin, treated as if it ended at walls: nothing from there reaches the patch in so few steps.
void check_patch(const heat::Field& found, const Scene& scene, int centre_x, int centre_y,
                 Squares& squares) {
  constexpr int half = 80;
  const auto around = [](int centre, int reach, int cells) {
    return Range{std::max(centre - reach, 0), std::min(centre + reach, cells)};
  };
  const Range columns = around(centre_x, half + checked_steps, found.nx);
  const Range rows = around(centre_y, half + checked_steps, found.ny);
  const auto place = [&](int x, int y) {
    return static_cast<std::size_t>(y - rows.begin) * columns.size() + (x - columns.begin);
  };
  const auto for_each_cell = [](Range across, Range up, const auto& visit) {
    for (int y = up.begin; y < up.end; ++y) {
      for (int x = across.begin; x < across.end; ++x) visit(x, y);
    }
  };
  const heat::Settings& settings = *scene.heat();
  const double wall = std::get<double>(settings.walls[0].value);
  const double rate = scene.time.dt.value_or(0) / std::pow(settings.axes[0].spacing(), 2);

  std::vector<double> now(static_cast<std::size_t>(columns.size()) * rows.size());
  std::vector<double> next(now.size());
  for_each_cell(columns, rows, [&](int x, int y) { now[place(x, y)] = rough(x, y); });
  for (int step = 0; step < checked_steps; ++step, now.swap(next)) {
    for_each_cell(columns, rows, [&](int x, int y) {
      const double here = now[place(x, y)];
      const auto flow = [&](int from_x, int from_y) {
        const bool is_cell = columns.contains(from_x) && rows.contains(from_y);
        return is_cell ? now[place(from_x, from_y)] - here : 2 * (wall - here);
      };
      next[place(x, y)] =
          here + rate * (flow(x - 1, y) + flow(x + 1, y) + flow(x, y - 1) + flow(x, y + 1));
    });
  }
  for_each_cell(around(centre_x, half, found.nx), around(centre_y, half, found.ny),
                [&](int x, int y) {
                  squares.error += std::pow(found.at(x, y) - now[place(x, y)], 2);
                  squares.size += std::pow(now[place(x, y)], 2);
                });
}

// Over the corners, the middles of the walls, and the centre.
double field_error(const heat::Field& found, const Scene& scene) {
  Squares squares;
  for (const int y : {0, found.ny / 2, found.ny}) {
    for (const int x : {0, found.nx / 2, found.nx}) check_patch(found, scene, x, y, squares);
  }
  return std::sqrt(squares.error / squares.size);
}

}  // namespace

Measurement bench_heat(const Scene& scene, const Placement& placement, const Effort& effort) {
  Scene square_cells = scene;
  auto& settings = std::get<heat::Settings>(square_cells.problem);
  for (heat::Axis& axis : settings.axes) axis.size = axis.cells;
  std::fill_n(settings.walls.begin(), 4, heat::Wall{heat::WallKind::temperature, 1.0});
  square_cells.time.dt = 0.15;

  Simulation simulation(
      square_cells, {rough_field(settings.nx(), settings.ny(), placement.precision)}, placement);
  while (simulation.clock().step < checked_steps) simulation.advance({checked_steps}, 1e6, false);
  const double error = field_error(std::get<heat::Field>(simulation.state().matter), square_cells);
  Measurement found = time_steps(simulation, effort);
  found.error = error;
  return found;
}

}  // namespace laplace::app
