// The controls that Dear ImGui does not have, or not in this shape.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/gui/kit/box.hpp"
#include "app/gui/kit/lettering.hpp"
#include "sim/core/portable.hpp"

namespace laplace::app {

// A window that fills a box, for as long as this lives.
class Pane {
 public:
  Pane(const char* name, const Box& box, ImU32 background,
       ImVec2 padding = ImGui::GetStyle().WindowPadding, ImGuiWindowFlags flags = 0);
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
  ~Pane();
};

// Behind every window, over the picture.
inline ImDrawList& backdrop() {
  return *ImGui::GetBackgroundDrawList();
}

inline ImDrawList& canvas() {
  return *ImGui::GetWindowDrawList();
}

// Makes the next item a blank of the window's width, to draw in.
Box take_box(float height);
float height_left();
void divide();

// Starts a row with a label, and leaves the rest of it to the next widget.
void begin_row(std::string_view label);
void show_row(std::string_view label, std::string_view value);

// These return the choice that was clicked, if one was.
std::optional<int> choose_tab(const char* id, const std::vector<std::string>& labels, int chosen,
                              float height);
std::optional<int> choose_segment(const char* id, const std::vector<std::string>& labels,
                                  int chosen);
std::optional<int> choose_from_menu(const char* id, const std::string& shown,
                                    const std::vector<std::string>& labels, int chosen);

// These return the value that it was dragged to. `text` is shown on the slider.
std::optional<double> slide(const char* id, double value, RangeOf<double> range,
                            std::string_view text, ImU32 fill = palette().chosen);
std::optional<double> slide_in_ratio(const char* id, double value, RangeOf<double> range,
                                     std::string_view text, ImU32 fill = palette().chosen);

}  // namespace laplace::app
