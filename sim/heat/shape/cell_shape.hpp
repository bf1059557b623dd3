// Volumes and areas are over the volume of a mean cell. A length is that of the cell's own material
// which would resist as much as the way from the node to a face.
#pragma once

#include "sim/core/expr/formula_view.hpp"
#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

// The part of a void's surface in one cell that lines along one axis meet from one side.
struct SurfacePatch {
  int cell;
  int region;
  int wall;  // that it looks towards
  double area;
  double length;
  double slant;  // the share of its normal that is along that axis
  Coordinates place;
  double overshoot;  // how far the node is beyond the surface, which counts as no length
  // Towards each wall: from the node to the patch's edge, as a share of the way to the face.
  std::array<float, most_walls> reaches{};
  std::array<float, 3> widths{};

  constexpr bool is_slanted() const { return slant < 0.999; }
};

struct CellShape {
  double volume = 0;
  double weight = 0;  // the volume of the cell's own material that would hold as much heat
  double extra_latent_heat = 0;  // what it has beyond that of so much of its own material
  std::array<double, most_walls> areas{}, lengths{};  // of the face towards each wall
  std::array<double, 3> contacts{};                   // at the high faces, in m²K/W
  Range patches{};
  double solid = 0;  // its share of the cell
  Coordinates centroid{};
};

// Cells that are far from any border share one of these two, so a grid's memory and the time to cut
// it go mostly by its surfaces.
inline constexpr int void_shape = 0;
inline constexpr int whole_shape = 1;
inline constexpr int first_own_shape = 2;

}  // namespace laplace::heat
