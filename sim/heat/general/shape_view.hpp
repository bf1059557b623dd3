// CutCells as a device sees them. With no shapes, all cells are whole and equal.
#pragma once

#include "sim/heat/shape/cell_shape.hpp"

namespace laplace::heat {

struct ShapeView {
  // A void's cell has so little heat that it weighs nothing in a coarser level.
  static constexpr double void_weight = 1e-30;

  std::array<double, 3> spacing;
  const int* numbers;  // of each cell's shape, in every field
  const CellShape* shapes;
  const SurfacePatch* patches;  // whose cells are those of the first field
  int patch_count;

  constexpr bool is_cut() const { return shapes != nullptr; }
  constexpr const CellShape& of(int i) const { return shapes[numbers[i]]; }
  constexpr bool is_void(int i) const { return is_cut() && of(i).volume == 0; }
  constexpr double weight(int i) const {
    return is_cut() ? (is_void(i) ? void_weight : of(i).weight) : 1;
  }
  constexpr double area(int wall, int i) const {
    return is_cut() ? of(i).areas[wall] : 1 / spacing[wall / 2];
  }
  constexpr double length(int wall, int i) const {
    return is_cut() ? of(i).lengths[wall] : spacing[wall / 2] / 2;
  }
  // Between i, and j beyond its face towards that wall.
  constexpr double contact(int wall, int i, int j) const {
    return of(wall % 2 == 0 ? j : i).contacts[wall / 2];
  }
  constexpr Range patches_of(int i) const { return is_cut() ? of(i).patches : Range{}; }
};

// Where formulas are taken in each cell.
struct PlaceCell {
  Grid grid;
  ShapeView shape;
  Coordinates* places;

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    places[i] = shape.is_cut() && shape.numbers[i] >= first_own_shape ? shape.of(i).centroid
                                                                      : grid.centre(cell);
  }
};

struct WeighByVolume {
  ShapeView shape;
  double* values;

  LAPLACE_PORTABLE void operator()(int i) const { values[i] *= shape.of(i).volume; }
};

// Shares out what a group of merged cells has, by their weights.
struct MergeGroup {
  const int* members;
  const int* first_members;
  ShapeView shape;
  double* values;

  LAPLACE_PORTABLE void operator()(int group) const {
    double sum = 0;
    double weight = 0;
    for (int k = first_members[group]; k < first_members[group + 1]; ++k) {
      sum += values[members[k]];
      weight += shape.weight(members[k]);
    }
    for (int k = first_members[group]; k < first_members[group + 1]; ++k)
      values[members[k]] = shape.weight(members[k]) * (sum / weight);
  }
};

}  // namespace laplace::heat
