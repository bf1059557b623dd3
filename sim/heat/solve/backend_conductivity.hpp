// What find_effective_conductivity does, on any backend. A part that touches neither face has no
// right side, and so stays at 0.
#pragma once

#include <utility>

#include "sim/core/error.hpp"
#include "sim/device/backend.hpp"
#include "sim/heat/solve/conjugate_gradients.hpp"
#include "sim/heat/solve/effective_conductivity.hpp"
#include "sim/heat/steppers/cell_loops.hpp"

namespace laplace::heat {

struct AssembleComposite {
  Grid grid;
  Level level;
  const std::uint8_t* phases;
  const double* conductivities;
  int axis;  // of the flow

  LAPLACE_PORTABLE double across(const Cell& cell, int along, int step) const {
    const double own = conductivities[phases[grid.index(cell)]];
    Cell next = cell;
    next[along] += step;
    if (next[along] < 0 || next[along] == grid.cells[along]) return along == axis ? 2 * own : 0;
    const double other = conductivities[phases[grid.index(next)]];
    return own == 0 || other == 0 ? 0 : in_series(own, other);
  }

  // Returns what the hot face would give to a cold volume.
  LAPLACE_PORTABLE WideSum operator()(const Cell& cell) const {
    const std::ptrdiff_t i = level.index(cell);
    double total = 0;
    for (int along = 0; along < grid.dimensions; ++along) {
      const double high = across(cell, along, 1);
      total += high + (level.coupling[along][i] = across(cell, along, -1));
      if (cell[along] == grid.cells[along] - 1)
        level.coupling[along][i + level.stride[along]] = high;
    }
    level.mass[i] = total == 0 ? 1 : 0;
    return {level.right_side[i] = cell[axis] == 0 ? across(cell, axis, -1) : 0};
  }
};

// The heat that the flow turns over is the flow itself, and its error is only of second order.
struct Dissipation {
  Level level;
  const double* temperatures;
  int axis;

  LAPLACE_PORTABLE double operator()(const Cell& cell) const {
    const std::ptrdiff_t i = level.index(cell);
    double sum = 0;
    for (int along = 0; along < level.dimensions; ++along) {
      const double below = cell[along] == 0 ? 1 : temperatures[i - level.stride[along]];
      sum += level.coupling[along][i] * (temperatures[i] - below) * (temperatures[i] - below);
    }
    if (cell[axis] < level.cells[axis] - 1) return sum;
    return sum + level.coupling[axis][i + level.stride[axis]] * temperatures[i] * temperatures[i];
  }
};

template <class Backend>
std::vector<EffectiveConductivity> solve_composite(const Composite& composite,
                                                   const std::vector<int>& axes, double tolerance,
                                                   const Placement& placement,
                                                   const std::function<void()>& pause) {
  constexpr int most_iterations = 2000;
  Backend backend(placement);
  WallStopwatch stopwatch{};
  const Grid grid{
      .dimensions = composite.dimensions, .cells = composite.cells, .pitch = composite.cells[0]};
  const auto phases = upload(backend, composite.phases);
  const auto conductivities = upload(backend, composite.conductivities);
  double poorest = HUGE_VAL;
  for (const double own : composite.conductivities)
    poorest = own > 0 ? std::min(poorest, own) : poorest;
  // Less than one path through every cell would carry.
  const double no_flow = 0.1 * poorest / static_cast<double>(grid.count());
  Multigrid<Backend> multigrid(backend, grid, true);
  ConjugateGradients<Backend> gradients(backend, multigrid);
  std::vector<EffectiveConductivity> found;
  for (const int axis : axes) {
    const Level& level = multigrid.finest();
    double flow =
        sum_over_cells(backend, grid,
                       AssembleComposite{grid, level, phases.data(), conductivities.data(), axis})
            .value();
    multigrid.coarsen();
    const auto measure = [&] {
      return sum_over_cells(backend, grid, Dissipation{level, gradients.answer(), axis});
    };
    double last_gain = HUGE_VAL;
    const Convergence reached = gradients.solve(1e-15, most_iterations, pause, [&](double gain) {
      flow = gain < 0.9 * flow ? flow - gain : measure();
      return flow < no_flow || std::exchange(last_gain, gain) + gain < tolerance * flow;
    });
    if (reached.iterations == most_iterations || std::isnan(reached.residual))
      throw RunError("the solve failed to converge");
    flow = measure();
    found.push_back(
        {flow < no_flow ? 0 : flow * grid.cells[axis] / static_cast<double>(grid.faces(axis)),
         reached.iterations, stopwatch.seconds()});
    stopwatch.start();
  }
  return found;
}

std::vector<EffectiveConductivity> solve_composite_on_gpu(const Composite& composite,
                                                          const std::vector<int>& axes,
                                                          double tolerance,
                                                          const Placement& placement,
                                                          const std::function<void()>& pause);

}  // namespace laplace::heat
