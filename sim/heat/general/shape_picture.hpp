// Draws a grid with cut or graded cells in equal texels.
#pragma once

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

// Below any temperature's texel, which is from 0 to 1. The shaders know it too.
inline constexpr float void_texel = -1;

struct DrawShapeTexel {
  Cell cells;
  std::array<const int*, 3> under;  // the cell under each texel, along each axis
  const double* values;
  const double* solid;  // each cell's share; null with no voids
  GridLayout layout;

  LAPLACE_PORTABLE float operator()(std::int64_t index) const {
    const auto texel = static_cast<int>(index);
    const int row = texel / layout.width;
    const int i =
        under[0][texel % layout.width] +
        cells[0] * (under[1][row % layout.height] + cells[1] * under[2][row / layout.height]);
    if (solid != nullptr && solid[i] < 0.25) return void_texel;
    const double span = layout.high - layout.low;
    return span > 0 ? static_cast<float>((values[i] - layout.low) / span) : 0;
  }
};

class ShapePicture {
 public:
  ShapePicture(const AnyBackend& backend, const Settings& settings);

  void draw(Frame& frame, const CellValues& values, const Summary& range) const;

 private:
  Cell cells_;
  std::array<DeviceArray<int>, 3> under_;
  CellValues solid_;
};

// With its places as shares of the counts of cells, and not of the lengths.
Stroke in_cells(Stroke stroke, const Settings& settings);

}  // namespace laplace::heat
