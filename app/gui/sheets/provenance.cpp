// Says whose figures a chart shows, so that a recording is never taken for this machine.
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/gui/actions.hpp"
#include "app/gui/kit/widgets.hpp"
#include "app/gui/sheets/bar_chart.hpp"

namespace laplace::app {
namespace {

// " with 131,072 bodies (cpu-scalar: 4,096 bodies)"
std::string describe_sizes(std::span<const Result> results) {
  std::map<std::string, int> counts;
  for (const Result& result : results) {
    if (!result.size.empty()) counts[result.size] += result.on_card ? 100 : 1;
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
  return fmt::format(" with {}{}", usual,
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

void draw_provenance(Model& model, const Findings& findings, std::string_view names) {
  Measurements& measurements = model.measurements;
  const std::string sizes = describe_sizes(findings.results);
  if (findings.recorded_on) {
    show_text(fmt::format("Recorded on {}{}", *findings.recorded_on, sizes), palette().accent,
              Face::small);
    if (small_button("Measure this machine")) measurements.shows_recording = false;
    return;
  }
  const Machine& machine = model.status.machine;
  const auto has_figures = [](const Result& result) { return result.skipped.empty(); };
  if (std::ranges::any_of(findings.results, has_figures)) {
    const bool on_card = std::ranges::any_of(findings.results, [&](const Result& result) {
      return result.on_card && has_figures(result);
    });
    show_hint(fmt::format("Measured now on {}{}",
                          (on_card ? machine.best_device() : cpu_device()).name, sizes));
    if (small_button("Measure again")) measurements.forget(names);
    ImGui::SameLine();
  }
  if (!machine.why_no_card().empty() || measurements.recording()) offer_recording(model);
  if (ImGui::GetCursorPosX() > ImGui::GetStyle().WindowPadding.x + em()) ImGui::NewLine();
}

}  // namespace laplace::app
