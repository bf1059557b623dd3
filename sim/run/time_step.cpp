#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/device/array_view.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/diagnostics/field_check.hpp"
#include "sim/gravity/dynamics.hpp"
#include "sim/heat/general/general_stepper.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/sampling/time_check.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

// The implicit method is stable at any step, and of second order, so 200 give some five digits.
double suggest_heat_dt(const Scene& scene, const State& start, const Ranks& ranks) {
  if (scene.is_beyond_linear()) {
    const bool is_explicit = scene.heat()->method == heat::Method::forward_euler;
    if (!is_explicit && scene.time.until > 0) return *scene.time.until / 200;
    const Placement placement =
        finds_dt_on_its_device(*scene.heat())
            ? place_scene(scene, ranks)
            : Placement{.precision = scene.compute.precision, .ranks = &ranks};
    const GpuScope scope(placement.device.place());
    const auto stepper = heat::make_formula_stepper(std::get<heat::Field>(start.matter),
                                                    *scene.heat(), placement, start.clock.time);
    const double safe = 0.9 / stepper->rate_to_follow(start.clock.time);
    // Nothing moves yet, and substeps will see to it if that changes.
    if (!(scene.time.until > 0) && std::isinf(safe)) return 1;
    if (!(scene.time.until > 0)) return is_explicit ? safe : 100 * safe;
    // Reactions speed up and slow down, and explicit steps do not measure their error.
    return std::min(*scene.time.until / (scene.heat()->fields.empty() ? 200 : 2000), safe);
  }
  const double safe = heat::safe_dt(*scene.heat());
  if (scene.has_stability_limit()) return safe;
  return scene.time.until > 0 ? *scene.time.until / 200 : 100 * safe;
}

double suggest_gravity_dt(const Scene& scene, const gravity::Bodies& bodies, double time) {
  const gravity::Settings& settings = *scene.gravity();
  if (settings.integrator->suggest_dt != nullptr)
    return settings.integrator->suggest_dt(bodies, settings.law());
  double dt = gravity::suggest_dt(bodies, settings.law());
  if (!settings.fields.empty()) {
    const double in_field = suggest_field_dt(bodies, dynamics_of(settings).fields, time);
    const bool feel_only_fields = bodies.size() == 1 || bodies.total_mass() == 0;
    dt = feel_only_fields && std::isfinite(in_field) ? in_field : std::min(dt, in_field);
  }
  // It is then only the longest step.
  return settings.integrator->has_individual_steps ? 16 * dt : dt;
}

double suggest_gravity_dt(const Scene& scene, const State& start, const Ranks& ranks) {
  const auto& bodies = std::get<gravity::Bodies>(start.matter);
  if (start.bodies_elsewhere == 0) return suggest_gravity_dt(scene, bodies, start.clock.time);
  return suggest_gravity_dt(scene, sample_bodies(bodies, ranks).weighted(), start.clock.time);
}

double fit_to_output(const Scene& scene, double longest) {
  auto interval = scene.output.interval;
  if (const auto rows = scene.output.diagnostics_interval)
    interval = std::min(*rows, interval.value_or(*rows));
  return interval && !scene.is_adaptive() ? *interval / std::ceil(*interval / longest) : longest;
}

double follow_loads(const Scene& scene, const State& start, double dt, const Ranks& ranks) {
  const Interval times = times_of_run(scene, start.clock, dt);
  const heat::TimeCheck check(*scene.heat(), std::get<heat::Field>(start.matter), times, ranks);
  const auto miss = check.find_miss(dt);
  if (!miss) return dt;
  const double shorter =
      check.find_dt(dt, [&](double longest) { return fit_to_output(scene, longest); });
  const double most_steps = scene.heat()->method == heat::Method::forward_euler ? 1e8 : 1e6;
  if (scene.time.until && times.width() / shorter > most_steps) {
    throw InputError(
        fmt::format("{}, and following it takes {:.1e} steps. Give --dt {} if you want that many. "
                    "Or run to just "
                    "after the pulse, and then start another run from its snapshot with --dt auto. "
                    "For a train of pulses, give their mean",
                    *miss, times.width() / shorter, shorter));
  }
  note(fmt::format("{}, so the automatic dt is {:.3g}", *miss, shorter));
  return shorter;
}

}  // namespace

bool finds_dt_on_its_device(const heat::Settings& settings) {
  return settings.is_shaped() && settings.cell_count() > 4'000'000;
}

bool is_unstable(const Scene& scene) {
  constexpr double rounding = 1e-12;
  return scene.has_stability_limit() && scene.time.dt &&
         *scene.time.dt > heat::stability_limit(*scene.heat()) * (1 + rounding);
}

void check_dt(const Scene& scene) {
  if (scene.permissions.unstable_dt || !is_unstable(scene)) return;
  throw InputError(fmt::format(
      "dt = {} is unstable: the explicit scheme's stability limit on this grid is {:.14g}. Use a "
      "smaller --dt, --dt auto, or method = \"implicit\"",
      scene.time.dt.value_or(0), heat::stability_limit(*scene.heat())));
}

double choose_dt(const Scene& scene, const State& start, const Ranks& ranks) {
  check_dt(scene);
  if (scene.time.dt) return *scene.time.dt;
  const double longest = scene.gravity() != nullptr ? suggest_gravity_dt(scene, start, ranks)
                                                    : suggest_heat_dt(scene, start, ranks);
  if (!std::isnormal(longest)) {
    throw InputError("the scene's sizes are too extreme to choose a step for: set --dt");
  }
  const double dt = fit_to_output(scene, longest);
  return scene.heat() != nullptr ? follow_loads(scene, start, dt, ranks) : dt;
}

Interval times_of_run(const Scene& scene, Moment now, double dt) {
  constexpr std::int64_t watched_steps = 10'000;
  const std::int64_t steps = scene.time.steps ? *scene.time.steps - now.step : watched_steps;
  const double end =
      scene.time.until.value_or(now.time + static_cast<double>(scene.direction() * steps) * dt);
  if (scene.is_backward) return {std::min(now.time, end), now.time};
  return {now.time, std::max(now.time, end)};
}

}  // namespace laplace
