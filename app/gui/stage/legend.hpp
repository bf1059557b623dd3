// What is written over the picture.
#pragma once

#include <string>

#include "app/gui/kit/box.hpp"
#include "app/gui/stage/grid_rectangle.hpp"
#include "render/views/look.hpp"
#include "sim/run/live/status.hpp"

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

// In place of the picture of an ensemble. `strip` gets its legend.
void draw_stability_map(Box room, const Box& strip, const Status& status, bool is_lettered);

void draw_orbit_chart(Box room, const OrbitChart& chart);

// Lines and labels that belong to places in the picture.

// Each is clipped to the box.
void draw_trails(const Box& box, const render::Camera& camera, const Trails& trails);
// The edges of a 3D grid, its axes and its probes.
void draw_volume_outline(const Box& box, const render::VolumeLook& look, const Status& status);
void draw_probes(const Box& box, const GridRectangle& rectangle, const Status& status);
// A 1D grid's temperatures as a curve, on the scale of its colours.
void draw_bar_curve(const GridRectangle& rectangle, render::ValueRange range,
                    const std::function<double(double share)>& temperature);

}  // namespace laplace::app
