// The work on the device, which takes turns with the display.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/run/live/session.hpp"

namespace laplace {
namespace {

constexpr double longest_frame_seconds = 0.04;
constexpr double seconds_per_snapshot = 0.1;

double magnitude(const Status& status) {
  return std::max(-status.reading("min").value_or(0), status.reading("max").value_or(0));
}

}  // namespace

void Session::let_the_display_draw() {
  turns_.solver.unlock();
  turns_.solver.lock();
}

void Session::on_the_device(const std::function<void()>& work) {
  const std::lock_guard turn(turns_.solver);
  try {
    work();
  } catch (const StepInterrupted&) {
    status_.now = simulation_->clock();
  }
}

void Session::show_warnings() {
  if (status_.scene.permissions.unstable_dt) return;
  status_.warning = simulation_->warning();
  if (!status_.warning) status_.warning = simulation_->step_warning();
  if (!status_.warning) status_.warning = scene_warning_;
  if (simulation_->has_halted()) status_.warning = "A collision has ended the run";
}

void Session::measure() {
  on_the_device([&] {
    status_.readings = simulation_->measure();
    if (status_.scene.is_steady()) show_warnings();
  });
  if (first_magnitude_ == 0) first_magnitude_ = magnitude(status_);
}

void Session::step() {
  if (status_.replay) {
    seek(status_.replay->index + 1);
  } else if (!status_.scene.is_steady()) {
    advance({status_.now.step + 1});
  }
}

bool Session::work_on_ensemble() {
  const bool is_done = ensemble_->work_for(longest_frame_seconds);
  status_.now.step = ensemble_->done();
  status_.map = std::make_shared<EnsembleMap>(*status_.scene.ensemble, *ensemble_);
  return !is_done;
}

bool Session::play() {
  if (ensemble_) return work_on_ensemble();
  if (const auto& replay = status_.replay) {
    seek((replay->index + 1) % replay->count);
    return replay->index + 1 < replay->count;
  }
  if (status_.scene.is_steady()) return measure(), false;
  // Strides are short, so ask how long a step takes and not how long the next stride may be.
  const double fitting = longest_frame_seconds / std::max(status_.step_seconds.value_or(1), 1e-9);
  auto steps = static_cast<std::int64_t>(
      std::clamp(fitting, 1.0, static_cast<double>(status_.steps_per_frame)));
  if (steps < status_.steps_per_frame && steps > simulation_->best_stride()) {
    steps -= steps % simulation_->best_stride();
  }
  End goal = after(steps);
  // A close encounter may take more steps than a frame has time for.
  if (goal.time)
    goal.step = status_.now.step + static_cast<std::int64_t>(std::clamp(fitting, 1.0, 1e6));
  advance(goal);
  return !simulation_->has_halted();
}

double Session::rest_seconds() const {
  return status_.replay ? seconds_per_snapshot - since_seek_.seconds() : 0;
}

// Adaptive steps count as the scene's dt each, so that time runs evenly on the screen.
End Session::after(std::int64_t steps) const {
  const Clock& now = simulation_->clock();
  if (!simulation_->is_adaptive()) return {now.step + steps};
  return {max_steps, now.time + static_cast<double>(now.direction * steps) * simulation_->dt()};
}

End Session::next_frame() const {
  if (ensemble_) return {status_.now.step + status_.steps_per_frame};
  const End next = after(status_.steps_per_frame);
  const auto end = simulation_->end_for(status_.scene.time);
  if (!end) return next;
  if (!simulation_->is_adaptive()) return end->step <= next.step ? *end : next;
  const bool is_last =
      end->time && status_.scene.direction() * (*end->time - *next.time) < 1e-6 * simulation_->dt();
  return {end->step, is_last ? end->time : next.time};
}

std::optional<std::int64_t> Session::frames_to_end() const {
  if (ensemble_)
    return divide_up(status_.scene.ensemble->size() - status_.now.step, status_.steps_per_frame);
  Clock now = simulation_->clock();
  if (simulation_->is_adaptive()) now.restart_at(now);
  const auto end = plan_end(status_.scene.time, now, simulation_->dt());
  return end ? std::optional(divide_up(end->step - now.step, status_.steps_per_frame))
             : std::nullopt;
}

bool Session::has_trails() const {
  return status_.is_gravity() && status_.scene.gravity()->n <= Trails::most_bodies;
}

void Session::extend_trails() {
  if (has_trails())
    status_.trails.follow(std::get<gravity::Bodies>(simulation_->state().matter), status_.framing,
                          status_.scene.view.zoom);
}

// Long before the numbers overflow, while the picture still shows what went wrong.
void Session::refuse_to_go_on_if_blown_up() const {
  constexpr double blown_up = 1e4;
  if (!status_.scene.permissions.unstable_dt || first_magnitude_ == 0) return;
  if (magnitude(status_) <= blown_up * first_magnitude_) return;
  throw RunError(
      fmt::format("It has blown up: by step {}, temperatures reach {:.1e}. Press R to reset",
                  status_.now.step, magnitude(status_)));
}

void Session::advance(const End& goal) {
  if (ensemble_) {
    while (status_.now.step < goal.step && work_on_ensemble() && !give_way_) {
    }
    return;
  }
  refuse_to_go_on_if_blown_up();
  const Placement& placement = status_.placement;
  const std::string kernel =
      fmt::format("{}{}, {}", placement.kernel.name,
                  placement.kernel.takes_block() ? " " + placement.block.text() : "",
                  name_of(placement.precision));
  const std::int64_t first = simulation_->clock().step;
  // A trail needs several points a frame to be smooth.
  const std::int64_t longest =
      !has_trails()
          ? max_steps
          : (simulation_->is_adaptive() ? 1 : divide_up<std::int64_t>(goal.step - first, 8));
  on_the_device([&] {
    double seconds = 0;
    while (!goal.is_reached_by(simulation_->clock()) && !simulation_->has_halted()) {
      End leg = goal;
      if (const std::int64_t limit = simulation_->clock().step + longest; limit < goal.step) {
        leg = {limit, simulation_->is_adaptive() ? goal.time : std::nullopt};
      }
      // The CPU does not take turns with the display, so it needs no short strides.
      const Stride stride = simulation_->advance(
          leg, placement.device.is_cpu() ? longest_frame_seconds : slice_seconds, true);
      status_.profile.add(Activity::kernel, kernel, stride.kernel_seconds, stride.steps);
      seconds += stride.kernel_seconds;
      extend_trails();
      let_the_display_draw();
    }
    status_.profile.time(Activity::sums, "Sums for the readings",
                         [&] { status_.readings = simulation_->measure(); });
    show_warnings();
    follow_removals();
    status_.now = simulation_->clock();
    const std::int64_t steps = status_.now.step - first;
    status_.steps_taken += steps;
    if (steps > 0) status_.step_seconds = seconds / static_cast<double>(steps);
  });
  if (first_magnitude_ == 0) first_magnitude_ = magnitude(status_);
  refuse_to_go_on_if_blown_up();
}

std::optional<Result> Session::try_out(const Trial& trial) {
  struct Abandoned {};
  const std::lock_guard turn(turns_.solver);
  try {
    return run_trial(trial, status_.machine, [this] {
      let_the_display_draw();
      if (give_way_) throw Abandoned{};
    });
  } catch (const Abandoned&) {
    return std::nullopt;
  }
}

void Session::draw(Frames& frames) {
  const std::lock_guard turn(turns_.solver);
  status_.profile.time(Activity::filling, "Filling the frame",
                       [&] { simulation_->draw(frames.matter, status_.framing); });
  status_.orbits =
      shows_orbits_ && status_.is_gravity() && !ensemble_
          ? std::make_shared<OrbitChart>(std::get<gravity::Bodies>(state().matter),
                                         status_.scene.gravity()->g(), status_.orbits.get())
          : nullptr;
  frames.cells.clear();
  if (shows_cells_ && status_.placement.kernel.is_tree) {
    status_.profile.time(Activity::filling, "Cells of the tree",
                         [&] { frames.cells = simulation_->tree_cells(status_.framing); });
  }
  // The plane's colours are in a unit that the first force pass gives.
  const auto* bodies = std::get_if<BodyLayout>(&frames.matter.layout);
  frames.has_potential = shows_potential_ && bodies != nullptr && bodies->potential_unit != 0;
  if (!frames.has_potential) return;
  status_.profile.time(Activity::filling, "Potential on the plane",
                       [&] { simulation_->draw_potential(frames.potential, status_.framing); });
}

}  // namespace laplace
