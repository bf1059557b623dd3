// What is simulated, and whether it runs.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel/panel.hpp"
#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

template <class Choices, class Choice>
int place_of(const Choices& choices, const Choice& choice) {
  return static_cast<int>(std::ranges::find(choices, choice) - choices.begin());
}

void draw_scene_choice(Model& model) {
  const Scene& scene = model.status.scene;
  const std::vector<std::string> names = io::built_in_scenes();
  begin_row("Scene");
  if (const auto k = choose_from_menu("##scene", scene.name, names, place_of(names, scene.name))) {
    open_by_name(model, names[*k]);
  }
  show_tooltip(scene.title);
}

void draw_size_choice(Model& model) {
  const Scene& scene = model.status.scene;
  if (!model.status.can_resize) {
    begin_row("Size");
    show_text(model.status.size_text());
    return;
  }
  const std::vector<int> sizes = size_choices(scene);
  std::vector<std::string> labels;
  for (const int size : sizes) {
    labels.push_back(format_count(size) +
                     (scene.gravity() != nullptr ? " bodies" : " cells across"));
  }
  begin_row("Size");
  if (const auto k = choose_from_menu("##size", model.status.size_text(), labels,
                                      place_of(sizes, size_of(scene)))) {
    choose_size(model, sizes[*k]);
  }
}

}  // namespace

void draw_reading_row(const Status& status) {
  const auto value =
      status.is_gravity() ? status.reading("energy_error") : status.shown_reading("mean");
  std::string text = "measuring...";
  if (value)
    text = status.is_gravity() ? fmt::format("{:.1e}", *value) : fmt::format("{:.7g}", *value);
  show_row(status.is_gravity() ? "Energy error" : "Mean", text);
  const auto median = status.reading("force_error_median");
  const auto worst = status.reading("force_error_p99");
  if (!median || !worst) return;
  show_row("Force error", fmt::format("{:.1e}, 99%: {:.1e}", *median, *worst));
  show_tooltip(
      "The median and the 99th percentile over a sample of bodies, against the exact sum.");
}

void draw_transport_section(Model& model) {
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const ImVec2 size{std::floor((ImGui::GetContentRegionAvail().x - 3 * gap) / 4),
                    std::round(1.65F * em())};
  if (ImGui::Button(model.worker.is_paused() ? "Play###play" : "Pause###play", size))
    toggle_pause(model);
  ImGui::SameLine();
  if (ImGui::Button("Step", size)) step_once(model);
  ImGui::SameLine();
  if (ImGui::Button("Reset", size)) reset(model);
  ImGui::SameLine();
  if (ImGui::Button("Save…", size)) ImGui::OpenPopup("save");
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + gap / 2});
  if (!ImGui::BeginPopup("save")) return;
  if (ImGui::MenuItem("Snapshot", "S")) save_snapshot(model);
  if (ImGui::MenuItem("Scene, for laplace run", "E")) save_scene(model);
  if (ImGui::MenuItem("Screenshot", "F12")) model.wants_screenshot = true;
  ImGui::EndPopup();
}

void draw_scene_section(Model& model) {
  draw_scene_choice(model);
  draw_size_choice(model);
  const Moment now = model.status.now;
  const gravity::Settings* gravity = model.status.scene.gravity();
  if (gravity != nullptr && (gravity->integrator->is_self_contained ||
                             gravity->integrator->has_individual_steps || model.status.map))
    show_row("Integrator", gravity->integrator->name);
  if (model.status.map) return show_row("Done", format_count(now.step));
  if (const auto iterations = model.status.reading("iterations"); model.status.scene.is_steady()) {
    show_row("Steady state", iterations ? fmt::format("in {} iterations", *iterations) : "");
  } else {
    show_row("Time", fmt::format("{:.5g}   (step {})", now.time, format_count(now.step)));
  }
  if (const heat::Settings* heat = model.status.scene.heat();
      heat != nullptr && heat->fields.size() > 1) {
    begin_row("Field");
    if (const auto field =
            choose_segment("field", heat->field_names(), model.status.scene.view.field))
      model.worker.send(live::ShowField{*field});
  }
  draw_reading_row(model.status);
}

}  // namespace laplace::app
