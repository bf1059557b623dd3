// The layers that a rank owns, as a device sees them.
#pragma once

#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

struct OwnPart {
  Grid grid;  // of the cells that are held
  Range layers;
  int whole_layers;

  constexpr Range faces(int wall) const { return {0, static_cast<int>(grid.faces(wall / 2))}; }
  // Beside a wall of the whole grid, even a periodic one. It may be another rank's.
  constexpr Cell cell_beside(int wall, int face) const {
    Cell cell = grid.cell_at(wall, face);
    if (wall / 2 == grid.last_axis())
      cell[wall / 2] = wall % 2 * (whole_layers - 1) - grid.first_layer;
    return cell;
  }
  constexpr bool owns(const Cell& cell) const { return layers.contains(cell[grid.last_axis()]); }
};

}  // namespace laplace::heat
