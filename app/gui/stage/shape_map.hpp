// Where a grid is solid, and of which region, for drawing it and for pointing at it.
#pragma once

#include <optional>

#include "render/views/look.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::app {

// The settings must have a map of regions.
render::ShapeMap map_shape(const heat::Settings& settings);

// Places are in shares of the grid's axes.
bool is_solid_at(const render::ShapeMap& map, glm::dvec3 place);
// At or past `from` times the ray.
std::optional<glm::dvec3> first_solid_along(const render::ShapeMap& map, glm::dvec3 eye,
                                            glm::dvec3 ray, double from);

}  // namespace laplace::app
