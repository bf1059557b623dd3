#include "sim/run/simulation.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/run/planning.hpp"

namespace laplace {

Simulation::Simulation(Scene scene, State start, const Placement& placement, const Pacing& pacing)
    : scene_(std::move(scene)),
      placement_(placement),
      clock_(start.clock),
      dt_(choose_dt(scene_, start)),
      first_step_(clock_.step),
      next_look_(clock_.step) {
  scene_.time.dt = dt_;
  pin_placement(scene_, placement);
  // A stored state may have been reached with another dt.
  if (clock_.time_at(clock_.step, dt_) != clock_.time) clock_.restart_at(clock_);
  solver_ = std::visit(
      [&](const auto& settings) {
        return make_solver(settings, std::move(start), placement, pacing);
      },
      scene_.problem);
}

std::int64_t Simulation::steps_within(double seconds) const {
  constexpr double fastest_growth = 32;
  const auto last = static_cast<double>(last_stride_.steps);
  const double fitting = seconds * last / std::max(last_stride_.kernel_seconds, 1e-9);
  const auto steps = static_cast<std::int64_t>(std::min(fitting, fastest_growth * last));
  const int best = solver_->best_stride();
  return steps > best ? steps - steps % best : std::max<std::int64_t>(steps, 1);
}

Stride Simulation::advance(const End& goal, double seconds, bool will_measure) {
  const std::int64_t left = goal.step - clock_.step;
  const std::int64_t next = clock_.step + 1;
  if (goal.shortened_to && left == 1) {
    const double rest = *goal.shortened_to - clock_.time;
    const Stride stride{1, solver_->advance({next, next + 1}, rest, will_measure)};
    clock_.restart_at({next, *goal.shortened_to});
    return stride;
  }
  const std::int64_t steps = std::min(steps_within(seconds), left - (goal.shortened_to ? 1 : 0));
  last_stride_ = {steps,
                  solver_->advance({next, next + steps}, dt_, will_measure && steps == left)};
  clock_.tick(steps, dt_);
  return last_stride_;
}

Diagnostics Simulation::measure() {
  Diagnostics readings = solver_->measure();
  for (const Reading& reading : readings) {
    if (std::isfinite(reading.value)) continue;
    const std::string message =
        fmt::format("the run is non-finite at step {}: its {} is {}. Use {}", clock_.step,
                    reading.name, reading.value,
                    placement_.precision == Precision::float32 ? "--precision double"
                                                               : "units nearer to its values");
    if (clock_.step == 0) throw InputError(message);
    throw RunError(message);
  }
  return readings;
}

State Simulation::state() {
  State state = solver_->state();
  state.clock = clock_;
  return state;
}

const std::optional<std::string>& Simulation::concern(bool look_now) {
  if (!concern_ && (look_now || clock_.step >= next_look_)) {
    concern_ = solver_->find_concern(dt_);
    next_look_ = clock_.step + std::max<std::int64_t>(256, clock_.step - first_step_);
  }
  return concern_;
}

}  // namespace laplace
