// Draws a grid with cut or graded cells in equal texels.
#pragma once

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

// Where a texel's centre is along an axis: between those of two cells.
struct TexelPlace {
  std::array<int, 2> cells;
  double share;  // of the second
};

struct DrawShapeTexel {
  Cell cells;
  std::array<const TexelPlace*, 3> places;
  const int* shown_cells;
  const double* values;
  GridLayout layout;

  LAPLACE_PORTABLE float operator()(std::int64_t index) const {
    const auto texel = static_cast<int>(index);
    const int row = texel / layout.width;
    const std::array at{places[0][texel % layout.width], places[1][row % layout.height],
                        places[2][row / layout.height]};
    double value = 0;
    for (int corner = 0; corner < 8; ++corner) {
      double weight = 1;
      int i = 0;
      for (int axis = 2; axis >= 0; --axis) {
        const int side = (corner >> axis) & 1;
        weight *= side == 1 ? at[axis].share : 1 - at[axis].share;
        i = i * cells[axis] + at[axis].cells[side];
      }
      if (weight > 0 && shown_cells[i] >= 0)
        value += weight * (values[shown_cells[i]] - layout.low);
    }
    const double span = layout.high - layout.low;
    return span > 0 ? static_cast<float>(value / span) : 0;
  }
};

class ShapePicture {
 public:
  ShapePicture(const AnyBackend& backend, const Settings& settings);

  void draw(Frame& frame, const double* values, const Summary& range) const;

 private:
  Cell cells_;
  std::array<DeviceArray<TexelPlace>, 3> places_;
  // Each cell's own number. A void has that of a solid cell nearby, so that colours blend rightly
  // up to a surface, or -1.
  DeviceArray<int> shown_cells_;
};

// With its places as shares of the counts of cells, and not of the lengths.
Stroke in_cells(Stroke stroke, const Settings& settings);

}  // namespace laplace::heat
