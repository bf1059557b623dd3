#include "sim/run/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

constexpr double step_check_share = 0.01;

}  // namespace

Simulation::Simulation(Scene scene, State start, const Placement& placement, Pacing pacing)
    : scene_(std::move(scene)),
      placement_(placement),
      clock_(start.clock),
      dt_(choose_dt(scene_, start, *placement.ranks)),
      pacing_(std::move(pacing)),
      first_step_(clock_.step),
      next_look_(clock_.step) {
  if (scene_.ensemble)
    throw InputError(
        "this scene is an ensemble, and not one system: use `laplace run`, the window, or "
        "laplace_sim.ensemble");
  scene_.time.dt = dt_;
  clock_.direction = scene_.direction();
  pin_placement(scene_, placement);
  // A stored state may have been reached with another dt.
  if (clock_.time_at(clock_.step, dt_) != clock_.time) clock_.restart_at(clock_);
  pacing_.between_slices = [escape = escape_.get(), pause = pacing_.between_slices] {
    if (pause) pause();
    if (escape->before && escape->is_urgent()) throw StepInterrupted{};
  };
  build_solver(std::move(start));
}

void Simulation::build_solver(State state) {
  state.clock = clock_;
  solver_.reset();
  solver_ = std::visit(
      [&](const auto& settings) {
        return make_solver(settings, std::move(state), placement_, pacing_);
      },
      scene_.problem);
  solver_->show_field(scene_.view.field);
}

void Simulation::show_field(int field) {
  solver_->show_field(scene_.view.field = field);
}

void Simulation::reschedule(const TimeSettings& end, const OutputSettings& output) {
  scene_.time = {dt_, end.until, end.steps};
  scene_.output = output;
}

// A force pass can take an hour. Leaving one strands the solver in mid-step, so a new one is built
// from a copy of the state, which costs nothing beside a step that slow.
void Simulation::escapably(const std::function<void()>& work) {
  constexpr double slow_step_seconds = 0.5;
  const bool may_be_slow =
      last_stride_.kernel_seconds >= slow_step_seconds * static_cast<double>(last_stride_.steps);
  escape_->before.reset();
  if (escape_->is_urgent && may_be_slow && solver_->takes_steps_in_slices())
    escape_->before = solver_->state();
  try {
    work();
  } catch (const StepInterrupted&) {
    build_solver(std::exchange(escape_->before, std::nullopt).value_or(State{}));
    is_in_stride_ = false;
    throw;
  }
  escape_->before.reset();
}

std::int64_t Simulation::steps_within(double seconds) const {
  constexpr double fastest_growth = 32;
  const auto last = static_cast<double>(last_stride_.steps);
  const double fitting = seconds * last / std::max(last_stride_.kernel_seconds, 1e-9);
  const auto steps = static_cast<std::int64_t>(std::min(fitting, fastest_growth * last));
  const int best = solver_->best_stride();
  return steps > best ? steps - steps % best : std::max<std::int64_t>(steps, 1);
}

std::optional<End> Simulation::end_for(const TimeSettings& time) const {
  if (is_adaptive() && time.until) return End{max_steps, time.until};
  return plan_end(time, clock_, dt_);
}

Stride Simulation::advance_adaptively(const End& goal, double seconds) {
  // For the solver, time always rises. Adding 0 turns -0 into 0.
  const auto mirror = [&](double time) { return clock_.direction * time + 0; };
  Moment now{clock_.step, mirror(clock_.time)};
  End leg{std::min(goal.step, now.step + steps_within(seconds))};
  if (goal.time) leg.time = mirror(*goal.time);
  Stride stride;
  escapably([&] { stride.kernel_seconds = solver_->adapt(now, leg, dt_); });
  stride.steps = now.step - clock_.step;
  stride.kernel_seconds = ranks().max(stride.kernel_seconds);
  clock_.restart_at({now.step, mirror(now.time)});
  is_in_stride_ = false;
  return last_stride_ = stride;
}

Stride Simulation::advance(const End& goal, double seconds, bool will_measure) {
  if (has_halted()) {
    throw InputError(
        fmt::format("a collision has ended the run at t = {:.10g}. To go on, set "
                    "gravity.collisions to merge or none",
                    clock_.time));
  }
  is_in_stride_ = true;
  if (is_adaptive()) return advance_adaptively(goal, seconds);
  const std::int64_t left = goal.step - clock_.step;
  const std::int64_t next = clock_.step + 1;
  const bool is_shortened = goal.time && left == 1;
  const Timeline times =
      is_shortened ? Timeline{clock_.time_to(*goal.time), clock_.time} : timeline();
  Stride stride{std::min(steps_within(seconds), goal.time && left > 1 ? left - 1 : left)};
  if (next_step_check_ > clock_.step)
    stride.steps = std::min(stride.steps, next_step_check_ - clock_.step);
  escapably([&] {
    stride.kernel_seconds =
        solver_->advance({next, next + stride.steps}, times, will_measure && stride.steps == left);
  });
  stride.kernel_seconds = ranks().max(stride.kernel_seconds);
  step_check_allowance_ += step_check_share * stride.kernel_seconds;
  if (const auto halt = solver_->halt()) {
    stride.steps = halt->step - clock_.step;
    clock_.restart_at(*halt);
  } else if (is_shortened) {
    clock_.restart_at({next, *goal.time});
  } else {
    clock_.tick(stride.steps, dt_);
  }
  is_in_stride_ = false;
  return last_stride_ = stride;
}

Diagnostics Simulation::measure(Detail detail) {
  Diagnostics readings;
  escapably([&] { readings = solver_->measure(timeline(), detail); });
  if (const auto measured_warning = solver_->measured_warning()) warning_ = measured_warning;
  for (const Reading& reading : readings) {
    if (std::isfinite(reading.value) || reading.may_be_missing) continue;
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

const std::optional<std::string>& Simulation::warning(bool look_now) {
  if (!warning_ && (look_now || clock_.step >= next_look_)) {
    warning_ = solver_->find_warning(timeline());
    next_look_ = clock_.step + std::max<std::int64_t>(256, clock_.step - first_step_);
  }
  return warning_;
}

const std::optional<std::string>& Simulation::step_warning() {
  if (step_warning_ || clock_.step < next_step_check_) return step_warning_;
  const WallStopwatch stopwatch;
  const bool has_end = scene_.time.until || scene_.time.steps;
  const gravity::StepCheck check =
      solver_->check_step(timeline(), has_end ? times_of_run(scene_, clock_, dt_).width() : 0);
  step_warning_ = check.warning;
  const double seconds = ranks().max(stopwatch.seconds());
  step_check_allowance_ -= seconds;

  const auto doubling = static_cast<double>(std::max<std::int64_t>(256, clock_.step - first_step_));
  double wait = std::min(doubling, check.valid_for / dt_);
  if (step_check_allowance_ < 0 && last_stride_.steps > 0) {
    const double step_seconds =
        last_stride_.kernel_seconds / static_cast<double>(last_stride_.steps);
    wait = std::clamp(seconds / (step_check_share * step_seconds), wait, doubling);
  }
  next_step_check_ = clock_.step + (wait >= 1 ? static_cast<std::int64_t>(wait) : 1);
  return step_warning_;
}

std::int64_t default_steps_per_frame(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  if (scene.view.steps_per_frame) return *scene.view.steps_per_frame;
  const auto end = plan_end(scene.time, simulation.clock(), simulation.dt());
  const std::int64_t steps = end ? (end->step - simulation.clock().step) / 1200 : 0;
  // A step of a uniform 2D grid is too short to see, and the quick kernels take many in a pass.
  const bool is_uniform_2d = scene.heat() != nullptr && scene.heat()->is_uniform_2d();
  return round_up<std::int64_t>(std::clamp<std::int64_t>(steps, 1, 10'000), is_uniform_2d ? 72 : 1);
}

}  // namespace laplace
