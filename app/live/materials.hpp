// Painting a grid's regions.
#pragma once

#include <string>
#include <vector>

#include "sim/heat/settings.hpp"
#include "sim/heat/stroke.hpp"

namespace laplace::app {

// What can be painted: the background, the scene's regions, and an insulator and a conductor if it
// has none so named.
std::vector<std::string> paintable_materials(const heat::Settings& settings);

// `material` is a name in that list. From then on the regions are a picture, and no longer where
// their expressions say, so snapshots hold them.
void paint_material(heat::Settings& settings, const heat::Stroke& stroke,
                    const std::string& material);

}  // namespace laplace::app
