// What is written over the picture.
#pragma once

#include <string>

#include "app/gui/kit/box.hpp"
#include "render/look.hpp"

namespace laplace::app {

struct ColourBar {
  render::ColourMap map;
  std::string label;
  render::ValueRange range;  // from its left end to its right
  double line_spacing = 0;   // if set, its multiples are marked
};

// The strip along the bottom of the picture that these draw in.
float legend_height();
// Fades what the picture has behind the strip.
void draw_veil(const Box& strip);
void draw_colour_bar(const Box& strip, const ColourBar& bar);
void draw_legend_text(const Box& strip, const std::string& text);

// In the top left corner.
void draw_caption(const Box& picture, const std::string& title, const std::string& detail);

}  // namespace laplace::app
