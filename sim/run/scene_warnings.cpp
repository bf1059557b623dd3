#include "sim/gravity/diagnostics/step_check.hpp"
#include "sim/heat/sampling/cell_check.hpp"
#include "sim/heat/sampling/time_check.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

std::vector<std::string> find_heat_warnings(const Scene& scene, const State& start, double dt,
                                            const Ranks& ranks) {
  constexpr double few_steps = 10;
  const heat::Settings& settings = *scene.heat();
  const Interval times = times_of_run(scene, start.clock, dt);
  const bool starts_from_formulas =
      start.clock.step == 0 && settings.initial_file.empty() && !scene.is_steady();
  std::vector<std::string> warnings;
  if (settings.fields.empty() && settings.has_equal_cells() && !settings.averages)
    warnings = heat::find_unresolved_features(settings, times, starts_from_formulas);
  if (scene.time.dt) {
    const heat::TimeCheck check(settings, std::get<heat::Field>(start.matter), times, ranks);
    if (const auto miss = check.find_miss(dt))
      warnings.push_back(*miss + ". Use a shorter --dt, or start a run with --dt auto");
  } else if (scene.has_stability_limit() && scene.time.until && times.width() > 0 &&
             times.width() < few_steps * dt) {
    warnings.emplace_back(
        "the automatic dt is stable, but reaches the end in too few steps to be accurate. Give a "
        "smaller --dt");
  }
  return warnings;
}

std::vector<std::string> find_gravity_warnings(const Scene& scene, const gravity::Bodies& bodies) {
  if (scene.time.dt || scene.is_adaptive() || scene.gravity()->integrator->is_self_contained ||
      scene.gravity()->softening > 0 || count_sources(bodies) == bodies.size()) {
    return {};
  }
  return {
      "the automatic dt misses close passes, and energy_error does not see tracers. Compare two "
      "values of --dt, or use " +
      std::string(gravity::use_another_integrator)};
}

}  // namespace

std::vector<std::string> settle_dt(Scene& scene, const State& start, const Ranks& ranks) {
  const double dt = choose_dt(scene, start, ranks);
  std::vector<std::string> warnings =
      scene.heat() != nullptr
          ? find_heat_warnings(scene, start, dt, ranks)
          : find_gravity_warnings(scene, std::get<gravity::Bodies>(start.matter));
  scene.time.dt = dt;
  return warnings;
}

}  // namespace laplace
