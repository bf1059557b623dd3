// The panel, one file a section, and what is drawn over the picture.
#pragma once

#include <string>
#include <string_view>

#include <imgui.h>

#include "app/gui/model.hpp"

namespace laplace::app {

inline const ImVec4 accent_colour{1.0F, 0.72F, 0.32F, 1};

float panel_width();
void draw_panel(Model& model);

void draw_transport_section(Model& model);
void draw_scene_section(Model& model);
void draw_kernel_section(Model& model);
void draw_timing_section(const Model& model);
void draw_view_section(Model& model);

// `low` and `high` are the values at its ends.
void draw_colour_bar(render::ColourMap map, const std::string& label, double low, double high);
void draw_messages(const Model& model);

// These take text as it is, never as a format string.
void show_text(std::string_view text);
void show_hint(std::string_view text);
void show_tooltip(std::string_view text);
// Starts a row with a label, and leaves the rest of it to the next widget.
void begin_row(std::string_view label);
void show_row(std::string_view label, std::string_view value);

}  // namespace laplace::app
