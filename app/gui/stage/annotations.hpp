// Lines and labels that belong to places in the picture.
#pragma once

#include "app/gui/stage/plate.hpp"
#include "app/live/status.hpp"

namespace laplace::app {

// Each is clipped to the box.
void draw_trails(const Box& box, const render::Camera& camera, const Trails& trails);
// The edges of a 3D grid, its axes and its probes.
void draw_volume_outline(const Box& box, const render::VolumeLook& look, const Status& status);
void draw_probes(const Box& box, const Plate& plate, const Status& status);
// A 1D grid's temperatures as a curve, on the scale of its colours.
void draw_bar_curve(const Plate& plate, render::ValueRange range,
                    const std::function<double(double share)>& temperature);

}  // namespace laplace::app
