// How the cells of a general problem are numbered: row by row with no gaps, and field by field.
#pragma once

#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

struct Lattice {
  int dimensions;
  Cell cells;
  std::array<bool, 3> wraps;
  int fields = 1;

  constexpr int size() const { return cells[0] * cells[1] * cells[2]; }
  constexpr int count() const { return fields * size(); }
  constexpr int rows() const { return fields * cells[1] * cells[2]; }
  constexpr int field_of(int i) const { return fields == 1 ? 0 : i / size(); }
  constexpr Range part(int field) const { return {field * size(), (field + 1) * size()}; }
  constexpr int stride(int axis) const {
    return axis == 0 ? 1 : (axis == 1 ? cells[0] : cells[0] * cells[1]);
  }
  constexpr int index(const Cell& cell) const {
    return cell[0] + cells[0] * (cell[1] + cells[1] * cell[2]);
  }
  constexpr Cell first_in_row(int row) const {
    return {0, row % cells[1], row / cells[1] % cells[2]};
  }
  constexpr Cell cell_of(int i) const {
    Cell cell = first_in_row(i / cells[0]);
    cell[0] = i % cells[0];
    return cell;
  }

  // The cell beyond the face of cell i that looks towards a wall, or -1. `at` is i's place along
  // that axis.
  constexpr int beyond(int wall, int i, int at) const {
    const int axis = wall / 2;
    const int step = wall % 2 == 0 ? -stride(axis) : stride(axis);
    if (at != (wall % 2 == 0 ? 0 : cells[axis] - 1)) return i + step;
    return wraps[axis] ? i - step * (cells[axis] - 1) : -1;
  }
};

}  // namespace laplace::heat
