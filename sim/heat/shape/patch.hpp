#pragma once

#include "sim/core/expr/formula_view.hpp"

namespace laplace::heat {

// The part of a void's surface in one cell that lines along one axis meet from one side.
struct SurfacePatch {
  int cell;
  int region;
  int wall;     // that it looks towards
  double area;  // see CutCells
  double length;
  double slant;  // the share of its normal that is along that axis
  Coordinates place;
  double overshoot;  // how far the node is beyond the surface, which counts as no length

  constexpr bool is_slanted() const { return slant < 0.999; }
};

}  // namespace laplace::heat
