#include "sim/run/batch/batch_run.hpp"

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"

namespace laplace {
namespace {

End require_end(const Simulation& simulation, bool needs_end) {
  const auto end = simulation.end_for(simulation.scene().time);
  if (!end && !needs_end) return {max_steps};
  if (!end) throw InputError("the scene has no end: pass --until or --steps");
  const TimeSettings& time = simulation.scene().time;
  const Moment now = simulation.clock();
  if (time.steps ? *time.steps < now.step : now.time_to(*time.until) < -1e-9 * simulation.dt()) {
    std::string_view hint;
    if (!time.steps && simulation.scene().gravity() != nullptr)
      hint = now.direction < 0 ? ". Time runs backwards here" : ". To go back, set time.backward";
    throw InputError(
        fmt::format("{} has passed: the state is at step {}, t = {:.10g}, and the end counts from "
                    "step 0, t = 0{}",
                    time.steps ? "time.steps" : "time.until", now.step, now.time, hint));
  }
  return *end;
}

}  // namespace

BatchRun::BatchRun(Simulation& simulation, bool wants_snapshots, bool is_resumed, bool needs_end)
    : simulation_(simulation),
      wants_snapshots_(wants_snapshots),
      end_(require_end(simulation, needs_end)),
      first_step_of_series_(is_resumed ? 0 : simulation.clock().step),
      row_period_{simulation.scene().output.diagnostics_every} {
  const OutputSettings& output = simulation.scene().output;
  if (simulation.is_adaptive()) {
    snapshot_period_ = {.steps = output.every, .time = output.interval};
  } else {
    snapshot_period_.steps = steps_between_snapshots(output, simulation.dt());
    if (output.interval) snapshot_period_.first = simulation.clock().origin.step;
  }
  if (const auto interval = output.diagnostics_interval; interval && simulation.is_adaptive()) {
    row_period_ = {.time = interval};
  } else if (interval) {
    row_period_ = {steps_in(*interval, simulation.dt(), "output.diagnostics_interval"),
                   simulation.clock().origin.step};
  } else if (!row_period_.steps) {
    row_period_ = snapshot_period_;
  }
  // Landing on a time changes the steps, which must not depend on what is written.
  if (!wants_snapshots) snapshot_period_.steps.reset();
}

void BatchRun::check_start() {
  // Pairs too close for floats may make the first measurement fail, so say that first.
  if (simulation_.scene().gravity() != nullptr) pass_on_warnings(true);
  const WallStopwatch stopwatch;
  readings_ = simulation_.measure(Detail::row);
  // That was the whole solve.
  if (simulation_.scene().is_steady()) cost_.seconds = stopwatch.seconds();
  cost_.total.kernel_seconds = simulation_.settling_seconds();
}

End BatchRun::no_later_than(End pause, std::int64_t step) const {
  if (step >= pause.step) return pause;
  return {step, simulation_.is_adaptive() ? pause.time : std::nullopt};
}

End BatchRun::next_pause() const {
  End pause = end_;
  for (const auto& period : {snapshot_period_, row_period_}) {
    pause = no_later_than(pause, period.due_from(simulation_.clock().step + 1));
    if (!period.time) continue;
    // A multiple that rounding has put just before the end is the end.
    const Moment now = simulation_.clock();
    const double next = now.direction * period.time_after(now.direction * now.time) + 0;
    if (!pause.time || now.direction * next < now.direction * *pause.time - 1e-9 * *period.time)
      pause.time = next;
  }
  return pause;
}

void BatchRun::observe(io::Series* series) {
  const std::int64_t step = simulation_.clock().step;
  const auto is_due = [&](const Period& period) {
    return step == first_step_of_series_ || is_at_end() || period.due_from(step) == step ||
           period.falls_on(simulation_.clock().time);
  };
  if (readings_.empty()) readings_ = simulation_.measure(Detail::row);
  if (series == nullptr) return;
  if (is_due(row_period_)) series->add_row(simulation_.clock(), readings_);
  if (wants_snapshots_ && is_due(snapshot_period_)) series->add_snapshot(simulation_);
}

void BatchRun::pass_on_warnings(bool look_now) {
  for (const auto& warning : {simulation_.warning(look_now), simulation_.step_warning()}) {
    if (warning && warnings_given_.insert(*warning).second) warn(*warning);
  }
}

void BatchRun::warn_of_missing_rows(std::int64_t last_row_step) const {
  const std::int64_t step = simulation_.clock().step;
  const std::int64_t due =
      last_row_step < 0 ? first_step_of_series_ : row_period_.due_from(last_row_step + 1);
  if (due < step)
    warn(fmt::format("diagnostics.csv lacks the rows from step {} up to {}", due, step));
}

void BatchRun::advance_to_end(io::Series* series, const RunCallbacks& callbacks) {
  const Ranks& ranks = simulation_.ranks();
  const Clock& now = simulation_.clock();
  Period asking{.first = now.step};
  if (callbacks.is_done) asking.steps = callbacks.steps_between_asks;
  const auto ask = [&] {
    if (asking.due_from(now.step) == now.step && callbacks.is_done()) end_ = {now.step};
  };
  ask();
  observe(series);
  if (callbacks.on_stride) callbacks.on_stride(simulation_);
  WallStopwatch since_checkpoint;
  while (!is_at_end() && !ranks.any(callbacks.should_stop())) {
    const End pause = next_pause();
    const End goal = no_later_than(pause, asking.due_from(now.step + 1));
    const Stride stride = simulation_.advance(goal, stride_seconds, goal.step == pause.step);
    readings_.clear();
    cost_.total = {cost_.total.steps + stride.steps,
                   cost_.total.kernel_seconds + stride.kernel_seconds};
    ask();
    if (pause.is_reached_by(now) || is_at_end()) observe(series);
    pass_on_warnings(is_at_end());
    callbacks.on_progress(simulation_.clock());
    if (callbacks.on_stride) callbacks.on_stride(simulation_);
    if (series == nullptr || is_at_end()) continue;
    series->rethrow_failure();
    if (ranks.any(since_checkpoint.seconds() >=
                  60 * simulation_.scene().output.checkpoint_minutes)) {
      series->add_checkpoint(simulation_);
      since_checkpoint.start();
    }
  }
}

bool BatchRun::run(io::Series* series, const RunCallbacks& callbacks) {
  const WallStopwatch stopwatch;
  const Ranks& ranks = simulation_.ranks();
  // Ranks cut a pass at different places, so they could not agree to leave it.
  if (!ranks.are_several()) simulation_.give_way_when(callbacks.should_stop);
  try {
    advance_to_end(series, callbacks);
    // For the summary. Where this would be slow, it gives way at once.
    readings_ = simulation_.measure(Detail::summary);
    if (simulation_.scene().heat() != nullptr) pass_on_warnings(false);
  } catch (const StepInterrupted&) {
    note("left a long force pass unfinished");
  }
  simulation_.give_way_when({});
  cost_.seconds += stopwatch.seconds();
  if (is_at_end()) {
    if (series != nullptr) series->finish(simulation_);
    return true;
  }
  if (series != nullptr) {
    series->add_checkpoint(simulation_);
    series->flush();
  }
  return false;
}

Json summarise_run(const Simulation& simulation, const Diagnostics& readings, const RunCost& cost,
                   bool finished) {
  Json report{{"version", LAPLACE_VERSION},
              {"steps", simulation.clock().step},
              {"time", simulation.clock().time},
              {"dt", simulation.dt()},
              {"finished", finished}};
  report.update(placement_json(simulation.placement()));
  report["seconds"] = cost.seconds;
  report["kernel_seconds"] = cost.total.kernel_seconds;
  const double work = simulation.work_per_step().amount * static_cast<double>(cost.total.steps);
  report["rate"] = cost.total.kernel_seconds > 0 ? work / cost.total.kernel_seconds : 0;
  if (const auto* gravity = simulation.scene().gravity(); gravity && gravity->units.is_physical())
    report["time_unit_seconds"] = gravity->units.length / gravity->units.velocity;
  if (simulation.scene().heat() != nullptr) report["probes"] = report["heat_flow"] = Json::object();
  if (const auto* gravity = simulation.scene().gravity()) {
    report["integrator"] = gravity->integrator->name;
    if (gravity->removal.collisions == gravity::Collisions::stop)
      report["outcome"] = simulation.has_halted() ? "collision" : "finished";
  }
  for (const Reading& reading : readings) {
    const std::string& name = reading.name;
    const double value = reading.value;
    // A wall or a source may be undefined at the very end, where no step needs it.
    if (!std::isfinite(value) && simulation.scene().heat() != nullptr) continue;
    if (!reading.place.empty()) {
      Json* entry = &report;
      for (const std::string& key : reading.place) entry = &(*entry)[key];
      *entry = value;
    } else if (name.starts_with(probe_prefix)) {
      report["probes"][name.substr(probe_prefix.size())] = value;
    } else if (name.starts_with(heat_flow_prefix)) {
      report["heat_flow"][name.substr(heat_flow_prefix.size())] = value;
    } else {
      report[name] = reading.is_count ? Json(std::llround(value)) : Json(value);
    }
  }
  return report;
}

}  // namespace laplace
