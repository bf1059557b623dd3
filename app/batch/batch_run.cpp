#include "app/batch/batch_run.hpp"

#include "app/batch/progress.hpp"
#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/log.hpp"

namespace laplace::app {
namespace {

// Often enough for a lively progress bar, and seldom enough that waiting for the card costs
// nothing.
constexpr double stride_seconds = 0.1;

End require_end(const Simulation& simulation) {
  const auto end = plan_end(simulation.scene().time, simulation.clock(), simulation.dt());
  if (!end) throw InputError("the scene has no end: pass --until or --steps");
  return *end;
}

}  // namespace

BatchRun::BatchRun(Simulation& simulation, bool wants_snapshots)
    : simulation_(simulation),
      wants_snapshots_(wants_snapshots),
      end_(require_end(simulation)),
      snapshot_period_(steps_between_snapshots(simulation.scene().output, simulation.dt())),
      row_period_(simulation.scene().output.diagnostics_every) {
  if (!row_period_) row_period_ = snapshot_period_;
  if (!wants_snapshots) snapshot_period_.reset();
}

End BatchRun::next_stop() const {
  End stop = end_;
  for (const auto& period : {snapshot_period_, row_period_}) {
    if (!period) continue;
    const std::int64_t due = round_up(simulation_.clock().step + 1, *period);
    if (due < stop.step) stop = {due};
  }
  return stop;
}

void BatchRun::observe(RunOutput* output, bool is_first) {
  const std::int64_t step = simulation_.clock().step;
  const auto is_due = [&](const std::optional<std::int64_t>& period) {
    return is_first || step == end_.step || (period && step % *period == 0);
  };
  readings_ = simulation_.measure();
  if (output == nullptr) return;
  if (is_due(row_period_)) output->add_row(simulation_.clock(), readings_);
  if (wants_snapshots_ && is_due(snapshot_period_)) output->add_snapshot(simulation_);
}

void BatchRun::pass_on_concern(bool look_now) {
  const auto& concern = simulation_.concern(look_now);
  if (concern && !std::exchange(has_warned_, true)) warn(*concern);
}

Json BatchRun::run(RunOutput* output) {
  const WallStopwatch stopwatch;
  observe(output, true);
  Progress progress(simulation_.clock().step, end_.step);
  while (simulation_.clock().step < end_.step) {
    const End stop = next_stop();
    const Stride stride = simulation_.advance(stop, stride_seconds, true);
    total_ = {total_.steps + stride.steps, total_.kernel_seconds + stride.kernel_seconds};
    if (simulation_.clock().step == stop.step) observe(output, false);
    pass_on_concern(simulation_.clock().step == end_.step);
    progress.update(simulation_.clock());
  }
  Json report = summary(stopwatch.seconds());
  if (output != nullptr) output->write_summary(json_text(report));
  return report;
}

Json BatchRun::summary(double seconds) const {
  Json report{{"version", LAPLACE_VERSION},
              {"steps", simulation_.clock().step},
              {"time", simulation_.clock().time},
              {"dt", simulation_.dt()},
              {"finished", simulation_.clock().step == end_.step}};
  report.update(placement_json(simulation_.placement()));
  report["seconds"] = seconds;
  report["kernel_seconds"] = total_.kernel_seconds;
  const double work = simulation_.work_per_step().amount * static_cast<double>(total_.steps);
  report["rate"] = total_.kernel_seconds > 0 ? work / total_.kernel_seconds : 0;
  for (const Reading& reading : readings_) report[reading.name] = reading.value;
  return report;
}

}  // namespace laplace::app
