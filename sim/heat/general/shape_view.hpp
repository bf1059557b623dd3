// CutCells as a device sees them. With no volumes, all cells are whole and equal.
#pragma once

#include "sim/heat/problem/grid.hpp"
#include "sim/heat/shape/patch.hpp"

namespace laplace::heat {

struct ShapeView {
  // A void's cell has so little heat that it weighs nothing in a coarser level.
  static constexpr double void_weight = 1e-30;

  std::array<double, 3> spacing;
  const double* volumes;
  const double* weights;
  std::array<const double*, most_walls> areas, lengths;
  std::array<const double*, 3> contacts;
  const SurfacePatch* patches;
  const int* first_patches;

  constexpr bool is_cut() const { return volumes != nullptr; }
  constexpr bool is_void(int i) const { return is_cut() && volumes[i] == 0; }
  constexpr double weight(int i) const {
    return is_cut() ? (is_void(i) ? void_weight : weights[i]) : 1;
  }
  constexpr double area(int wall, int i) const {
    return is_cut() ? areas[wall][i] : 1 / spacing[wall / 2];
  }
  constexpr double length(int wall, int i) const {
    return is_cut() ? lengths[wall][i] : spacing[wall / 2] / 2;
  }
  // Between i, and j beyond its face towards that wall.
  constexpr double contact(int wall, int i, int j) const {
    return contacts[wall / 2] != nullptr ? contacts[wall / 2][wall % 2 == 0 ? j : i] : 0;
  }
  constexpr Range patches_of(int i) const {
    return is_cut() ? Range{first_patches[i], first_patches[i + 1]} : Range{};
  }
};

// Shares out what a group of merged cells has, by their weights.
struct MergeGroup {
  const int* members;
  const int* first_members;
  const double* weights;
  double* values;

  LAPLACE_PORTABLE void operator()(int group) const {
    double sum = 0;
    double weight = 0;
    for (int k = first_members[group]; k < first_members[group + 1]; ++k) {
      sum += values[members[k]];
      weight += weights[members[k]];
    }
    for (int k = first_members[group]; k < first_members[group + 1]; ++k)
      values[members[k]] = weights[members[k]] * (sum / weight);
  }
};

}  // namespace laplace::heat
