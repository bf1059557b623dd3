// Where the time goes.
#include <algorithm>

#include <fmt/format.h>

#include "app/gui/panel.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

void draw_history(const std::vector<float>& history) {
  // The first launch of a kernel also loads its code, and must not flatten the rest of the plot.
  std::vector<float> sorted = history;
  std::ranges::sort(sorted, std::greater{});
  const float highest = sorted.empty() ? 1 : sorted[sorted.size() > 8 ? 2 : 0];
  ImGui::PlotLines("##history", history.data(), static_cast<int>(history.size()), 0, nullptr, 0,
                   1.15F * highest,
                   {ImGui::GetContentRegionAvail().x, 3.2F * ImGui::GetFontSize()});
}

}  // namespace

void draw_timing_section(const Model& model) {
  const Status& status = model.status;
  const Timings& timings = model.timings;
  const auto measured = timings.step_seconds_by_kernel.find(status.placement.kernel.name);
  const bool is_known = measured != timings.step_seconds_by_kernel.end();

  show_hint(status.placement.device.name);
  show_row("Kernel time", is_known ? format_duration(measured->second) + " a step" : "no step yet");
  show_tooltip(status.placement.device.is_cuda()
                   ? "From CUDA events. Copies, drawing and files are not in it."
                   : "Wall time of the steps alone.");
  show_row("Rate",
           is_known ? format_rate(status.work.amount / measured->second, status.work.unit) : "-");
  draw_history(timings.step_history);
  show_row("Hand-over", fmt::format("{}, upload: {}", format_duration(timings.hand_over_seconds),
                                    timings.upload));
  show_tooltip(timings.upload_detail);
  std::string drawing = format_duration(timings.draw_seconds);
  if (!model.worker.is_paused() && timings.frame_seconds > 0) {
    drawing += fmt::format(", {:.0f} frames/s", 1 / timings.frame_seconds);
  }
  show_row("Drawing", drawing);
}

}  // namespace laplace::app
