#include "sim/bench/own_problem.hpp"

#include <algorithm>
#include <cmath>

#include "sim/bench/bench.hpp"
#include "sim/bench/heat_reference.hpp"
#include "sim/core/messages.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/io/source.hpp"
#include "sim/run/live/knobs.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

heat::Field after_checked_steps(Simulation& simulation, const Effort& effort) {
  const End checked{HeatReference::steps};
  while (simulation.clock().step < checked.step) {
    if (effort.pacing.between_slices) effort.pacing.between_slices();
    simulation.advance(checked, effort.sample_seconds, false);
  }
  return std::get<heat::Field>(simulation.state().matter);
}

heat::Field in_double_precision(Scene scene, const Placement& beside, const Effort& effort) {
  scene.compute.kernel = beside.device.is_cpu() ? "cpu-simd" : "direct";
  scene.compute.block.reset();
  scene.compute.precision = Precision::float64;
  Simulation simulation(scene, {noise_field(scene.heat()->grid(), Precision::float64)},
                        place_scene(scene));
  return after_checked_steps(simulation, effort);
}

double relative_difference(const heat::Field& found, const heat::Field& reference) {
  const auto& expected = std::get<std::vector<double>>(reference.values);
  double errors = 0;
  double sizes = 0;
  std::visit(
      [&](const auto& values) {
        for (std::size_t i = 0; i < expected.size(); ++i) {
          errors += (values[i] - expected[i]) * (values[i] - expected[i]);
          sizes += expected[i] * expected[i];
        }
      },
      found.values);
  return std::sqrt(errors / sizes);
}

// Each sample starts afresh, since solves get easier as the field settles.
Measurement time_solves(const Scene& scene, const Placement& placement, Effort effort) {
  const heat::Field start = make_initial_field(*scene.heat(), placement);
  Work work;
  const auto solve = [&](std::int64_t /*steps*/) {
    Simulation simulation(scene, {start}, placement, effort.pacing);
    work = simulation.work_per_step();
    if (!scene.is_steady()) return simulation.advance({1}, 1, false).kernel_seconds;
    simulation.measure();
    return simulation.settling_seconds();
  };
  solve(1);
  effort.warm_up_seconds = 0;
  const Timing timing = time_samples(solve, [](double) { return std::int64_t{1}; }, effort);
  return {timing, work};
}

}  // namespace

Scene own_problem_within(Scene scene, double most_cells, int threads) {
  // The user has had the scene's warnings, and those about a smaller grid would mislead.
  const MessageScope silence({});
  if (scene.heat()->awaits_cells || (!scene.heat()->regions.empty() && !scene.heat()->region_map))
    scene = io::load_on_cpu({scene}).scene;
  make_stable(scene);
  constexpr double solve_weight = 8;
  if (!scene.has_stability_limit()) most_cells /= solve_weight;
  const heat::Settings whole = *scene.heat();
  auto& settings = std::get<heat::Settings>(scene.problem);
  while (static_cast<double>(settings.cell_count()) > std::max(most_cells, 1.0)) {
    for (heat::Axis& axis : settings.axes) axis.cells = divide_up(axis.cells, 2);
  }
  if (settings.cells() == whole.cells()) return scene;
  refit_regions(settings, threads);
  keep_share_of_limit(scene, whole);
  return scene;
}

Measurement measure_own_problem(const Scene& scene, const Placement& placement,
                                const Effort& effort) {
  const MessageScope silence({});
  if (!scene.has_stability_limit()) return time_solves(scene, placement, effort);
  Simulation simulation(scene, {noise_field(scene.heat()->grid(), placement.precision)}, placement);
  const double error =
      relative_difference(after_checked_steps(simulation, effort),
                          in_double_precision(simulation.scene(), placement, effort));
  Measurement found = time_steps(simulation, effort);
  found.error = error;
  return found;
}

Cost cost_in_medium(const heat::Settings& settings, Precision precision, int steps_per_pass) {
  const bool has_source = std::ranges::any_of(
      settings.sources(), [&](const Formula& source) { return !settings.term(source).is_zero(); });
  // A difference and a multiply-add for each face, and a multiply-add for the step.
  const double flops = 6 * settings.dimensions() + 2 + (has_source ? 1 : 0);
  // A pass reads each cell with its source and its material, and writes the cell.
  const auto bytes = static_cast<double>((has_source ? 3 : 2) * bytes_of(precision) +
                                         (settings.regions.empty() ? 0 : 1));
  return {flops, bytes / steps_per_pass};
}

}  // namespace laplace
