// How it is computed.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel.hpp"
#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

void draw_kernel_row(Model& model, const KernelInfo& kernel, int number) {
  const std::string reason = why_unavailable(kernel);
  const float right_edge = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::BeginDisabled(!reason.empty());
  const bool is_running = kernel.name == model.status.placement.kernel.name;
  if (ImGui::Selectable(fmt::format("{}   {}", number, kernel.name).c_str(), is_running)) {
    choose_kernel(model, kernel);
  }
  ImGui::EndDisabled();
  show_tooltip(
      fmt::format("{}{}", kernel.lesson, reason.empty() ? "" : "\nUnavailable: " + reason));

  const auto& measured = model.timings.step_seconds_by_kernel;
  const auto seconds = measured.find(kernel.name);
  if (seconds == measured.end() && reason.empty()) return;
  const std::string remark = reason.empty() ? format_duration(seconds->second) : "needs a GPU";
  ImGui::SameLine(right_edge - ImGui::CalcTextSize(remark.c_str()).x - 2);
  (is_running ? show_text : show_hint)(remark);
}

void draw_block_choice(Model& model) {
  const Placement& placement = model.status.placement;
  begin_row("Block");
  ImGui::BeginDisabled(!placement.device.is_cuda());
  const std::string now = placement.device.is_cuda() ? placement.block.text() + " threads" : "none";
  if (ImGui::BeginCombo("##block", now.c_str(), ImGuiComboFlags_HeightLarge)) {
    for (const Block block : block_choices(placement.kernel)) {
      if (ImGui::Selectable(block.text().c_str(), block == placement.block)) {
        choose_block(model, block);
      }
    }
    ImGui::EndCombo();
  }
  ImGui::EndDisabled();
}

void draw_precision_choice(Model& model) {
  begin_row("Precision");
  for (const Precision precision : {Precision::float32, Precision::float64}) {
    if (precision == Precision::float64) ImGui::SameLine();
    if (ImGui::RadioButton(std::string(name_of(precision)).c_str(),
                           precision == model.status.placement.precision)) {
      choose_precision(model, precision);
    }
  }
}

}  // namespace

void draw_kernel_section(Model& model) {
  int number = 0;
  for (const KernelInfo& kernel : kernels_for(model.status.scene)) {
    draw_kernel_row(model, kernel, ++number);
  }
  // Two lines for every lesson, so that nothing below moves when the kernel changes.
  ImGui::Spacing();
  const float below = ImGui::GetCursorPosY() + 2 * ImGui::GetTextLineHeightWithSpacing();
  ImGui::PushStyleColor(ImGuiCol_Text, accent_colour);
  show_text(model.status.placement.kernel.lesson);
  ImGui::PopStyleColor();
  ImGui::SetCursorPosY(std::max(below, ImGui::GetCursorPosY()));
  draw_block_choice(model);
  draw_precision_choice(model);
}

}  // namespace laplace::app
