#include "app/gui/history.hpp"

namespace laplace::app {

void smooth(double& shown, double latest) {
  const bool has_jumped = latest > 2 * shown || latest < shown / 2;
  shown = has_jumped ? latest : std::lerp(shown, latest, 0.1);
}

void History::note_readings(const Status& now, bool is_anew) {
  constexpr std::size_t most_plotted = 12;
  if (is_anew) {
    reading = {};
    plots.clear();
    probes.assign(now.is_gravity() ? 0 : std::min(now.scene.heat()->probes.size(), most_plotted),
                  {});
  }
  // A trace needs a time that rises.
  const double time = now.scene.direction() * now.now.time;
  for (std::size_t k = 0; k < probes.size(); ++k) {
    const auto value =
        now.shown_reading(std::string(probe_prefix) + now.scene.heat()->probes[k].name);
    if (value) probes[k].add(time, *value);
  }
  if (const auto value = now.is_gravity() ? now.reading("energy_error") : now.shown_reading("mean"))
    reading.add(time, *value);
  for (const Reading& each : now.readings) {
    if (each.plot.empty() || !std::isfinite(each.value) || now.map) continue;
    std::map<std::string, Trace>& plot = plots[each.plot];
    if (plot.size() < most_plotted || plot.contains(each.name))
      plot[each.name].add(time, each.value);
  }
}

void History::note_update(const Status& before, const Status& now) {
  constexpr std::size_t steps_remembered = 180;
  if (now.openings != before.openings) {
    step_milliseconds.clear();
    previous_kernel.clear();
  } else if (now.subject.kernel.name != before.subject.kernel.name) {
    previous_kernel = before.subject.kernel.name;
  }
  if (now.work != before.work) profile = {};
  // A thrown body is no new size.
  if (std::abs(now.work.amount - before.work.amount) > 0.05 * now.work.amount ||
      now.work.unit != before.work.unit || now.placement.precision != before.placement.precision) {
    step_seconds_by_kernel.clear();
  }
  note_readings(now, now.loads != before.loads || now.scene.view.field != before.scene.view.field);

  if (!now.step_seconds || now.steps_taken == before.steps_taken) return;
  smooth(step_seconds_by_kernel[std::string(now.placement.kernel.name)], *now.step_seconds);
  const double order = step_milliseconds.empty() ? 0 : step_milliseconds.back().time + 1;
  step_milliseconds.push_back({order, 1e3 * *now.step_seconds});
  if (step_milliseconds.size() > steps_remembered)
    step_milliseconds.erase(step_milliseconds.begin());
}

std::optional<double> History::step_seconds(const KernelInfo& kernel) const {
  const auto found = step_seconds_by_kernel.find(kernel.name);
  return found == step_seconds_by_kernel.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace laplace::app
