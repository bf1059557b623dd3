// What is simulated, and whether it runs.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel.hpp"
#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

void draw_scene_choice(Model& model) {
  const Scene& scene = model.status.scene;
  begin_row("Scene");
  if (!ImGui::BeginCombo("##scene", scene.name.c_str())) {
    show_tooltip(scene.title);
    return;
  }
  for (const std::string& name : io::built_in_scenes()) {
    if (ImGui::Selectable(name.c_str(), name == scene.name)) choose_scene(model, name);
  }
  ImGui::EndCombo();
}

void draw_size_choice(Model& model) {
  const Scene& scene = model.status.scene;
  begin_row("Size");
  ImGui::BeginDisabled(!model.status.can_resize);
  if (ImGui::BeginCombo("##size", describe_size(scene).c_str(), ImGuiComboFlags_HeightLarge)) {
    for (const int size : size_choices(scene)) {
      const std::string label =
          format_count(size) + (scene.gravity() != nullptr ? " bodies" : " cells across");
      if (ImGui::Selectable(label.c_str(), size == size_of(scene))) choose_size(model, size);
    }
    ImGui::EndCombo();
  }
  ImGui::EndDisabled();
}

void draw_readings(const Status& status) {
  show_row("Time",
           fmt::format("{:.5g}   (step {})", status.now.time, format_count(status.now.step)));
  const bool is_gravity = status.scene.gravity() != nullptr;
  std::string value = "measuring...";
  for (const Reading& reading : status.readings) {
    if (reading.name == "energy_error") value = fmt::format("{:.1e}", reading.value);
    if (reading.name == "mean") value = fmt::format("{:.7g}", reading.value);
  }
  show_row(is_gravity ? "Energy error" : "Mean", value);
}

}  // namespace

void draw_transport_section(Model& model) {
  const ImVec2 size{3.7F * ImGui::GetFontSize(), 1.3F * ImGui::GetFrameHeight()};
  if (ImGui::Button(model.worker.is_paused() ? "Play###play" : "Pause###play", size)) {
    toggle_pause(model);
  }
  ImGui::SameLine();
  if (ImGui::Button("Step", size)) step_once(model);
  ImGui::SameLine();
  if (ImGui::Button("Reset", size)) reset(model);
  ImGui::SameLine();
  if (ImGui::Button("Save snapshot", {-1, size.y})) save_snapshot(model);
}

void draw_scene_section(Model& model) {
  draw_scene_choice(model);
  draw_size_choice(model);
  draw_readings(model.status);
}

}  // namespace laplace::app
