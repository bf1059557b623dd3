// How it is shown.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel.hpp"

namespace laplace::app {
namespace {

constexpr ImGuiSliderFlags logarithmic =
    ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp;

void draw_either(const char* off, const char* on, bool& value) {
  if (ImGui::RadioButton(off, !value)) value = false;
  ImGui::SameLine();
  if (ImGui::RadioButton(on, value)) value = true;
}

std::string key_list() {
  std::string list;
  for (const KeyBinding& binding : key_bindings()) {
    list += fmt::format("{}:  {}\n", binding.label, binding.help);
  }
  return list + "Drag:  orbit\nWheel:  zoom\nEsc:  quit";
}

}  // namespace

void draw_view_section(Model& model) {
  begin_row("Steps a frame");
  int steps = static_cast<int>(model.status.steps_per_frame);
  if (ImGui::SliderInt("##steps", &steps, 1, 10'000, "at most %d", logarithmic)) {
    choose_steps_per_frame(model, steps);
  }
  begin_row("Colours");
  if (model.status.scene.gravity() != nullptr) {
    draw_either("potential", "speed", model.look.colours_by_speed);
    begin_row("Brightness");
    ImGui::SliderFloat("##brightness", &model.look.brightness, 0.1F, 10, "%.2f", logarithmic);
  } else {
    draw_either("widest", "as now", model.follows_range);
  }
  show_hint("Point here for the keys");
  show_tooltip(key_list());
}

}  // namespace laplace::app
