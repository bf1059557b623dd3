// Stepping, running and changing a ScriptedSimulation.
#include "sim/api/scripted_simulation.hpp"

#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/io/series/history.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/run/batch/folder_run.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

TimeSettings end_of_run(const Scene& scene, const ScriptedRun& order) {
  if (order.until && order.steps) throw InputError("give the end as until or as steps, not both");
  // The scene's reader has the words for these.
  if (order.until &&
      (!std::isfinite(*order.until) || (*order.until < 0 && scene.heat() != nullptr)))
    io::change_scene(scene, {{"time.until", fmt::format("{}", *order.until)}});
  if (order.steps && (*order.steps < 0 || *order.steps > max_steps))
    io::change_scene(scene, {{"time.steps", std::to_string(*order.steps)}});
  if (scene.is_steady() || !(order.until || order.steps)) return scene.time;
  return {scene.time.dt, order.until, order.steps};
}

}  // namespace

GpuScope ScriptedSimulation::enter() {
  simulation_->give_way_when(should_stop_);
  return GpuScope(placement().device.place());
}

void ScriptedSimulation::refuse_if_failed() const {
  if (!simulation_->has_failed()) return;
  throw RunError(fmt::format(
      "the simulation failed after step {}, and cannot go on. Start again, or from a copy",
      now().step));
}

// The old simulation goes only once the new one stands.
void ScriptedSimulation::adopt(io::Start start) {
  Scene settled = start.scene;
  const std::vector<std::string> warnings = settle_dt(settled, start.state);
  const bool is_settled = start.state.is_replayed;
  simulation_ =
      std::make_unique<Simulation>(std::move(settled), std::move(start.state), start.placement);
  source_.scene = std::move(start.scene);
  is_settled_ = is_settled;
  for (const std::string& warning : warnings) {
    if (warnings_given_.insert(warning).second) warn(warning);
  }
}

void ScriptedSimulation::pass_on_warnings() {
  for (const auto* warning : {&simulation_->warning(), &simulation_->step_warning()}) {
    if (*warning && warnings_given_.insert(**warning).second) warn(**warning);
  }
}

void ScriptedSimulation::step(std::int64_t count, const RunCallbacks& callbacks) {
  const GpuScope scope = enter();
  refuse_if_failed();
  if (count < 0 || count > max_steps - now().step)
    throw InputError(
        fmt::format("cannot take {} steps: give from 0 to {:.0e}", count, 1.0 * max_steps));
  if (scene().is_steady()) throw InputError("a steady scene takes no steps: a run solves it");
  if (count == 0) return;
  const End end{now().step + count};
  const WallStopwatch stopwatch;
  source_.scene.time.dt = simulation_->dt();
  is_finished_ = false;
  cost_ = {};
  callbacks.on_start(now(), end);
  // A script that has measured after its last steps is likely to do so again.
  const bool will_measure = std::exchange(is_measured_, false);
  while (true) {
    const Stride stride = simulation_->advance(end, stride_seconds, will_measure);
    cost_ = {{cost_.total.steps + stride.steps, cost_.total.kernel_seconds + stride.kernel_seconds},
             stopwatch.seconds()};
    pass_on_warnings();
    callbacks.on_progress(now());
    if (end.is_reached_by(now()) || simulation_->has_halted()) return;
    if (should_stop_ && should_stop_()) throw StepInterrupted{};
  }
}

// An automatic dt depends on the end, as it does for the command. The first step settles it.
void ScriptedSimulation::choose_dt_for(const Scene& scene) {
  const TimeSettings own_end = source_.scene.time;
  if (own_end.dt || scene.heat() == nullptr) return;
  adopt({scene, state(), placement()});
  source_.scene.time = own_end;
}

void ScriptedSimulation::follow_folder(RunPlan& plan, const Scene& scene) {
  const TimeSettings own_end = source_.scene.time;
  if (plan.is_resumed()) {
    adopt(plan.take_start());
  } else if (auto point = io::find_resume_point(plan.folder(), Ranks::alone(), false)) {
    point->state.is_replayed = scene.is_steady();
    adopt(io::start_from(io::continue_scene(scene, point->scene), std::move(point->state),
                         point->file));
  } else {
    throw InputError(
        fmt::format("the run in {} is finished, and has no snapshot to take its state from",
                    plan.folder().string()));
  }
  source_.scene.time = {simulation_->dt(), own_end.until, own_end.steps};
}

void ScriptedSimulation::run(const ScriptedRun& order, RunCallbacks callbacks) {
  const GpuScope scope = enter();
  refuse_if_failed();
  if (order.out.empty() && (order.resume || order.overwrite))
    throw InputError("--resume and --overwrite need --out, the run's folder");
  if (callbacks.steps_between_asks < 1 || callbacks.steps_between_asks > max_steps)
    throw InputError("the steps between calls of the stop function must be from 1 to 1e15");
  io::Source asked = source_;
  asked.scene.time = end_of_run(source_.scene, order);
  const RunRequest request{
      {asked.scene.name, {}, order.out, order.overwrite}, order.no_snapshots, order.resume};
  std::optional<RunPlan> plan;
  if (!order.out.empty()) plan.emplace(request, &asked, checksum_of_arrays_);
  if (plan && (plan->is_resumed() || plan->finished_summary())) {
    follow_folder(*plan, asked.scene);
    is_finished_ = plan->finished_summary().has_value();
    if (is_finished_) return;
  } else {
    choose_dt_for(asked.scene);
  }

  simulation_->reschedule(asked.scene.time, asked.scene.output);
  BatchRun batch(*simulation_, plan && plan->writes_snapshots(), plan && plan->is_resumed(),
                 !callbacks.is_done);
  simulation_->give_way_when(should_stop_);
  batch.check_start();
  is_settled_ = scene().is_steady();
  is_finished_ = false;
  source_.scene.time.dt = simulation_->dt();
  if (should_stop_) callbacks.should_stop = should_stop_;
  callbacks.on_start(now(), batch.end());
  is_finished_ =
      plan ? run_into_folder(*plan, *simulation_, batch, callbacks) : batch.run(nullptr, callbacks);
  cost_ = batch.cost();
  if (!is_finished_) throw StepInterrupted{};
}

void ScriptedSimulation::change(const io::Overrides& overrides) {
  const GpuScope scope = enter();
  refuse_if_failed();
  Scene changed = io::change_scene(source_.scene, overrides);
  read_kernel_file(changed);
  State now = state();
  // The next step is part of the memory, and would overrule a new dt.
  if (changed.time.dt != source_.scene.time.dt || changed.is_backward != scene().is_backward)
    now.integrator_memory.clear();
  // A wrong kernel's energy is nothing to measure an error from.
  if (!io::have_same_energy(changed, source_.scene) || placement().kernel.is_wrong) {
    now.initial_energy.reset();
    now.integrator_memory.clear();
  }
  adopt(io::start_from(std::move(changed), std::move(now), "the simulation"));
}

}  // namespace laplace
