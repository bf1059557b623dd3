#include "app/gui/panel.hpp"

namespace laplace::app {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;

float label_width() {
  return 6.8F * ImGui::GetFontSize();
}

void divide() {
  ImGui::Spacing();
  ImGui::Separator();
  ImGui::Spacing();
}

void show_coloured(const ImVec4& colour, std::string_view text) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  show_text(text);
  ImGui::PopStyleColor();
}

}  // namespace

float panel_width() {
  return 21.5F * ImGui::GetFontSize();
}

void draw_panel(Model& model) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize({panel_width(), ImGui::GetIO().DisplaySize.y});
  ImGui::Begin("panel", nullptr, fixed);
  ImGui::PushTextWrapPos(0);
  draw_transport_section(model);
  divide();
  draw_scene_section(model);
  divide();
  draw_kernel_section(model);
  divide();
  draw_timing_section(model);
  divide();
  draw_view_section(model);
  ImGui::PopTextWrapPos();
  ImGui::End();
}

void draw_messages(const Model& model) {
  if (!model.message && !model.status.concern) return;
  const float margin = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({panel_width() + margin, margin});
  ImGui::Begin("messages", nullptr,
               fixed | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs);
  ImGui::PushTextWrapPos(ImGui::GetIO().DisplaySize.x - panel_width() - 4 * margin);
  if (model.message) {
    show_coloured(
        model.message->is_error ? ImVec4{1, 0.5F, 0.45F, 1} : ImVec4{0.6F, 0.9F, 0.65F, 1},
        model.message->text);
  }
  if (model.status.concern) show_coloured(accent_colour, *model.status.concern);
  ImGui::PopTextWrapPos();
  ImGui::End();
}

void show_text(std::string_view text) {
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
}

void show_hint(std::string_view text) {
  show_coloured(ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled), text);
}

void show_tooltip(std::string_view text) {
  if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
  show_text(text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void begin_row(std::string_view label) {
  ImGui::AlignTextToFramePadding();
  show_hint(label);
  ImGui::SameLine(label_width());
  ImGui::SetNextItemWidth(-1);
}

void show_row(std::string_view label, std::string_view value) {
  show_hint(label);
  ImGui::SameLine(label_width());
  show_text(value);
}

}  // namespace laplace::app
