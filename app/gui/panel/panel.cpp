#include "app/gui/panel/panel.hpp"

namespace laplace::app {

float tab_bar_height() {
  return std::round(2.2F * em());
}

void draw_panel(Model& model, Box box) {
  if (!model.has_controls()) return draw_lesson_card(model, box);
  const Box tabs = box.cut_top(tab_bar_height());
  {
    const Pane pane("modes", tabs, palette().panel, {0, 0}, ImGuiWindowFlags_NoScrollbar);
    if (const auto tab = choose_tab("mode", {"Controls", "Lessons"}, model.shows_lesson ? 1 : 0,
                                    tabs.height())) {
      model.shows_lesson = *tab == 1;
    }
  }
  if (model.shows_lesson) {
    draw_lesson_card(model, box);
    return;
  }

  const Pane pane("controls", box, palette().panel);
  draw_transport_section(model);
  ImGui::Spacing();
  draw_scene_section(model);
  divide();
  if (model.status.map) return;
  if (model.status.replay) {
    draw_reading_plot(model, 8 * em());
    divide();
    draw_look_section(model);
    return;
  }
  (model.status.scene.is_beyond_linear() ? draw_formula_section : draw_kernel_section)(model);
  divide();
  ImGui::SetCursorPosX(0);
  if (const auto tab = choose_tab("section", {"Speed", "Physics", "Look"},
                                  static_cast<int>(model.panel_tab), std::round(1.45F * em()))) {
    model.panel_tab = static_cast<PanelTab>(*tab);
  }
  ImGui::Spacing();
  if (model.panel_tab == PanelTab::speed) draw_speed_section(model);
  if (model.panel_tab == PanelTab::physics) draw_physics_section(model);
  if (model.panel_tab == PanelTab::look) draw_look_section(model);
}

}  // namespace laplace::app
