// How it is shown.
#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel/panel.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

void draw_either(const char* label, const char* off, const char* on, bool& value) {
  begin_row(label);
  if (const auto k = choose_segment(label, {off, on}, value ? 1 : 0)) value = *k == 1;
}

void draw_slice_row(ViewSettings& view) {
  begin_row("Slice");
  ImGui::SetNextItemWidth(4.4F * em());
  view.slice = choose_from_menu("##slice", std::string(slice_names.at(view.slice)),
                                {slice_names.begin(), slice_names.end()}, view.slice)
                   .value_or(view.slice);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-1);
  view.slice_at =
      slide("slice", view.slice_at, {0, 1}, fmt::format("at {:.0f}%", 100 * view.slice_at))
          .value_or(view.slice_at);
  begin_row("Haze");
  view.brightness =
      slide_in_ratio("haze", view.brightness, {0.01, 10}, fmt::format("{:.2f}", view.brightness))
          .value_or(view.brightness);
}

void draw_overlays(Model& model) {
  ViewSettings& view = model.stage.view();
  begin_row("Overlays");
  bool well = view.well;
  if (!model.status.is_gravity()) {
    ImGui::Checkbox("isotherms", &view.isotherms);
  } else if (ImGui::Checkbox("well", &well)) {
    show_well(model, well);
  }
  if (bool cells = view.cells; model.status.placement.kernel.is_tree) {
    ImGui::SameLine();
    if (ImGui::Checkbox("cells", &cells)) show_cells(model, cells);
  }
  if (!model.status.trails.all().empty()) {
    ImGui::SameLine();
    ImGui::Checkbox("trails", &view.trails);
  }
  // For a planetary system, it takes the place of the owners.
  const bool has_star =
      model.status.is_gravity() && model.status.scene.gravity()->integrator->suggest_dt != nullptr;
  if (bool orbits = view.orbits; (has_star || orbits) && !model.status.map) {
    ImGui::SameLine();
    if (ImGui::Checkbox("orbits", &orbits)) show_orbits(model, orbits);
    return;
  }
  if (model.status.replay) return;
  ImGui::SameLine();
  ImGui::Checkbox("owners", &view.owners);
  show_tooltip("Colours by the block and the warp that compute each cell or body.");

  const Ownership& ownership = model.stage.ownership();
  if (!view.owners || !model.status.is_gravity() || !ownership.is_known()) return;
  int& block = model.stage.marked_block();
  begin_row("Marked block");
  block = static_cast<int>(std::lround(
      slide("block", block, {0, ownership.blocks() - 1.0}, format_count(block)).value_or(block)));
}

}  // namespace

void draw_look_section(Model& model) {
  ViewSettings& view = model.stage.view();
  if (!model.status.replay) {
    begin_row("Steps a frame");
    const std::int64_t steps = model.status.steps_per_frame;
    if (const auto more = slide_in_ratio("steps", static_cast<double>(steps), {1, 10'000},
                                         "at most " + format_count(steps))) {
      choose_steps_per_frame(model, std::llround(*more));
    }
  }
  if (model.status.is_gravity()) {
    draw_either("Colours", "potential", "speed", view.by_speed);
    begin_row("Brightness");
    view.brightness = slide_in_ratio("brightness", view.brightness, {0.1, 10},
                                     fmt::format("{:.2f}", view.brightness))
                          .value_or(view.brightness);
  } else {
    draw_either("Colour range", "widest", "present", view.follows_range);
  }
  if (model.status.scene.is_volume()) draw_slice_row(view);
  draw_either("Theme", "dark", "light", model.ui_style.is_light);
  draw_overlays(model);
}

}  // namespace laplace::app
