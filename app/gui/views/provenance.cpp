// Says whose figures a chart shows, so that a recording is never taken for this machine.
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/gui/actions.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/views/bar_chart.hpp"

namespace laplace::app {
namespace {

// ", with 131,072 bodies (cpu-scalar 4,096)"
std::string describe_sizes(std::span<const Result> results) {
  std::map<std::string, int> counts;
  for (const Result& result : results) {
    if (result.bodies > 0) return "";  // the chart has an axis for that
    if (!result.size.empty()) counts[result.size] += result.on_gpu ? 100 : 1;
  }
  if (counts.empty()) return "";
  const std::string usual =
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
  std::vector<std::string> others;
  for (const Result& result : results) {
    if (result.size.empty() || result.size == usual) continue;
    const std::string other =
        fmt::format("{} {}", result.kernel, result.size.substr(0, result.size.find(' ')));
    if (std::ranges::count(others, other) == 0) others.push_back(other);
  }
  return fmt::format(", with {}{}", usual,
                     others.empty() ? "" : fmt::format(" ({})", fmt::join(others, "; ")));
}

bool small_button(const char* label) {
  ImGui::PushFont(font_of(Face::small));
  const bool is_clicked = ImGui::Button(label);
  ImGui::PopFont();
  return is_clicked;
}

}  // namespace

void offer_recording(Model& model) {
  Measurements& measurements = model.measurements;
  if (measurements.recording()) {
    if (!measurements.shows_recording && small_button("Show the recording"))
      measurements.shows_recording = true;
  } else if (!built_in_recordings().empty() && small_button("Show a recording from a GPU")) {
    show_recording(model, built_in_recordings().front());
  }
}

void draw_provenance(const Model& model, const Findings& findings) {
  const auto has_figures_on = [&](bool on_gpu) {
    return std::ranges::any_of(findings.results, [&](const Result& result) {
      return result.on_gpu == on_gpu && result.skipped.empty();
    });
  };
  const Machine& machine = model.status.machine;
  const std::optional<Recording>& recording = model.measurements.recording();
  std::vector<std::string> devices;
  if (has_figures_on(true))
    devices.push_back(findings.is_recorded ? recording->gpu : machine.best_device().name);
  if (has_figures_on(false))
    devices.push_back(findings.is_recorded ? recording->cpu : machine.describe_cpu());
  const std::string where =
      fmt::format("{}{}", fmt::join(devices, " and "), describe_sizes(findings.results));
  if (findings.is_recorded) {
    show_text("Recorded on " + (devices.empty() ? recording->device() : where), palette().accent,
              Face::small);
    return;
  }
  const std::string lack =
      model.measurements.shows_recording ? "The recording does not have this. " : "";
  if (!devices.empty()) {
    show_hint(lack + "Measured now on " + where);
  } else {
    show_hint(lack + (findings.awaited.empty() ? "It cannot be measured on this machine."
                                               : "Measuring on this machine"));
  }
}

void draw_measuring_buttons(Model& model, const Findings& findings, std::string_view names) {
  Measurements& measurements = model.measurements;
  if (findings.is_recorded) {
    if (small_button("Measure this machine")) measurements.fill_gaps_of(std::nullopt);
    return;
  }
  if (small_button("Measure again")) measurements.forget(names);
  if (measurements.shows_recording ||
      (model.status.machine.why_no_gpu().empty() && !measurements.recording()))
    return;
  ImGui::SameLine();
  offer_recording(model);
}

}  // namespace laplace::app
