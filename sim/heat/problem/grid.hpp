// How a field's cells lie in a device's memory. An axis that the problem lacks has one cell.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "sim/core/portable.hpp"

namespace laplace::heat {

// Rows start on a multiple of this many cells, so that kernels can read whole vectors.
inline constexpr int row_alignment = 32;

// Wall 2 * axis is at the low end of the axis, and the next one at its high end.
inline constexpr int most_walls = 6;

// For several steps a pass through a box: a pair of them, or of walls, is numbered in one byte.
inline constexpr int most_materials_in_a_pass = 14;

// `index` brought into 0 ... count - 1, as on a ring.
constexpr int wrap(int index, int count) {
  const int remainder = index % count;
  return remainder < 0 ? remainder + count : remainder;
}

// The cell that stands for `index`, which may be beyond either end of an axis.
constexpr int inside(int index, int count, bool wraps) {
  const int nearest = std::clamp(index, 0, count - 1);
  return wraps && nearest != index ? wrap(index, count) : nearest;
}

struct Grid {
  int dimensions = 0;
  Cell cells{1, 1, 1};
  std::array<bool, 3> wraps{};
  std::array<double, 3> origin{};
  std::array<double, 3> spacing{1, 1, 1};
  std::ptrdiff_t pitch = 0;
  // If this is some layers of a larger grid: where they begin there, and how many that has.
  int first_layer = 0;
  int layers_in_whole = 0;

  constexpr int last_axis() const { return dimensions - 1; }
  constexpr int layers() const { return cells[last_axis()]; }
  constexpr int rows() const { return cells[1] * cells[2]; }
  constexpr std::int64_t count() const { return std::int64_t{cells[0]} * rows(); }
  constexpr std::ptrdiff_t stride(int axis) const {
    return axis == 0 ? 1 : (axis == 1 ? pitch : pitch * cells[1]);
  }
  constexpr std::ptrdiff_t index(const Cell& cell) const {
    return cell[0] + pitch * (cell[1] + cells[1] * cell[2]);
  }
  constexpr Cell cell_in_row(int x, int row) const { return {x, row % cells[1], row / cells[1]}; }
  constexpr double volume() const { return spacing[0] * spacing[1] * spacing[2]; }

  constexpr std::array<double, 3> centre(const Cell& cell) const {
    std::array<double, 3> place{};
    for (int axis = 0; axis < dimensions; ++axis) {
      const bool is_cut = axis == last_axis() && layers_in_whole > 0;
      const int at = is_cut ? wrap(first_layer + cell[axis], layers_in_whole) : cell[axis];
      place[axis] = origin[axis] + (at + 0.5) * spacing[axis];
    }
    return place;
  }

  // The faces of a wall across `axis` are numbered along the other two axes, the lower one first.
  constexpr std::int64_t faces(int axis) const {
    return axis < dimensions ? count() / cells[axis] : 0;
  }
  constexpr std::int64_t face_of(int axis, const Cell& cell) const {
    const int inner = axis == 0 ? 1 : 0;
    return cell[inner] + std::int64_t{cells[inner]} * cell[axis == 2 ? 1 : 2];
  }
  constexpr Cell cell_at(int wall, std::int64_t face) const {
    const int axis = wall / 2;
    const int inner = axis == 0 ? 1 : 0;
    Cell cell{};
    cell[axis] = wall % 2 == 0 ? 0 : cells[axis] - 1;
    cell[inner] = static_cast<int>(face % cells[inner]);
    cell[axis == 2 ? 1 : 2] = static_cast<int>(face / cells[inner]);
    return cell;
  }
};

}  // namespace laplace::heat
