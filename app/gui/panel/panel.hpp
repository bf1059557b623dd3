// The panel, one file a section.
#pragma once

#include "app/gui/kit/widgets.hpp"
#include "app/gui/model.hpp"

namespace laplace::app {

float tab_bar_height();
void draw_panel(Model& model, Box box);

void draw_transport_section(Model& model);
void draw_scene_section(Model& model);
void draw_kernel_section(Model& model);
// In place of that, for heat that no kernel in the list steps.
void draw_formula_section(Model& model);
void draw_speed_section(const Model& model);
void draw_physics_section(Model& model);
void draw_look_section(Model& model);
void draw_lesson_card(Model& model, Box box);
float lesson_card_width();
// Previous, the list of lessons, and Next, cut from the bottom of the box.
void draw_lesson_buttons(Model& model, Box& box);
// In place of the panel and all the rest.
void draw_slide(Model& model, const Slide& slide, Box screen);

// Parts that more than one section has.
void draw_reading_row(const Status& status);
void draw_reading_plot(const Model& model, float height);
void draw_dt_row(Model& model);
void draw_precision_row(Model& model);
std::string describe_stand_in(const Status& status);

}  // namespace laplace::app
