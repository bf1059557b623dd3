// The views that explain the kernel in question, one file each.
#pragma once

#include "app/gui/kit/widgets.hpp"
#include "app/gui/model.hpp"

namespace laplace::app {

// The model's sheet.
void draw_sheet(Model& model, const Box& box);

// Leaves `room` at its right for the next item.
void begin_heading(const std::string& title, float room);

// The size to compare kernels at: the open lesson's, so that its charts agree, or else the scene's.
ProblemSize size_to_compare(const Model& model);

void draw_source_sheet(Model& model);
void draw_difference_sheet(Model& model);
void draw_ptx_sheet(Model& model);
void draw_launch_sheet(Model& model);
void draw_roofline_sheet(Model& model);
void draw_race_sheet(Model& model);
void draw_blocks_sheet(Model& model);
void draw_profile_sheet(Model& model);

}  // namespace laplace::app
