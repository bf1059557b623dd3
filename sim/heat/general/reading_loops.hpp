// The loops behind the readings of a Balance.
#pragma once

#include "sim/heat/general/balance_view.hpp"
#include "sim/heat/general/own_part.hpp"
#include "sim/heat/steppers/flow.hpp"

namespace laplace::heat {

struct ScaleValue {
  const double* values;
  double factor;

  LAPLACE_PORTABLE Flow operator()(int i) const { return Flow::of(factor * values[i]); }
};

struct DivideValues {
  const double* above;
  const double* below;

  LAPLACE_PORTABLE Largest operator()(int i) const { return {std::abs(above[i] / below[i])}; }
};

struct FindWallPower {
  BalanceView balance;
  OwnPart own;
  int field;
  int wall;

  LAPLACE_PORTABLE Flow operator()(int face) const {
    const Cell cell = own.cell_beside(wall, face);
    if (!own.owns(cell)) return {};
    const CellsView& cells = balance.cells;
    const int i = field * cells.lattice.size() + cells.lattice.index(cell);
    double inflow = balance.through_face(wall, i, cell).heating;
    if (balance.has_flow && balance.outward(wall, i) != 0)
      inflow -= balance.outward(wall, i) * cells.shape.area(wall, i) * cells.heat_in(i);
    return Flow::of(balance.grid.volume() * inflow);
  }
};

struct FindHeat {
  CellsView cells;

  LAPLACE_PORTABLE WideSum operator()(int i) const {
    return {cells.shape.weight(i) * cells.heat_in(i)};
  }
};

// How hard the other fields push one, and how large those are that do.
struct Push {
  Largest push;
  Largest level;

  constexpr Push operator+(const Push& other) const {
    return {push + other.push, level + other.level};
  }
};

struct FindPush {
  const double* slopes;
  const double* levels;

  LAPLACE_PORTABLE Push operator()(int i) const {
    return {{std::abs(slopes[i] * levels[i])}, {slopes[i] != 0 ? std::abs(levels[i]) : 0}};
  }
};

// The mean of what passes a cell's two faces.
struct FindFlux {
  BalanceView balance;
  int axis;
  double* flux;

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    flux[i] = balance.cells.shape.is_void(i) ? NAN
                                             : (balance.inflow_from(2 * axis, i, cell) -
                                                balance.inflow_from(2 * axis + 1, i, cell)) /
                                                   2;
  }
};

struct SurfaceSum {
  struct Point {
    double temperature;
    int patch = -1;  // also settles a tie, in whatever order the sum is taken
    int edges = 0;   // a bit for each wall that it lies towards, from the patch's centre
  };

  Flow flow;
  Point coldest{HUGE_VAL}, hottest{-HUGE_VAL};

  constexpr SurfaceSum operator+(const SurfaceSum& other) const {
    const auto pick = [](const Point& one, const Point& next, int sign) {
      const bool is_next = sign * next.temperature > sign * one.temperature ||
                           (next.temperature == one.temperature && next.patch < one.patch);
      return is_next ? next : one;
    };
    return {flow + other.flow, pick(coldest, other.coldest, -1), pick(hottest, other.hottest, 1)};
  }
};

// Extremes often lie in the corner of a void, half a cell from the centre of any patch. So where
// the solid goes on and a flat surface does not, its temperature is extended to its edge.
struct ReadPatch {
  BalanceView balance;
  int field;
  int region;

  LAPLACE_PORTABLE bool ends_towards(int wall, const SurfacePatch& patch, const Cell& cell) const {
    const ShapeView& shape = balance.cells.shape;
    const int j = balance.cells.lattice.beyond(wall, patch.cell, cell[wall / 2]);
    if (wall / 2 == patch.wall / 2 || j < 0 || shape.area(wall, patch.cell) == 0) return false;
    return shape.patches_of(j).begin == shape.patches_of(j).end;
  }

  LAPLACE_PORTABLE SurfaceSum operator()(int k) const {
    const CellsView& cells = balance.cells;
    const SurfacePatch& patch = cells.shape.patches[k];
    if (patch.region != region) return {};
    const int i = cells.lattice.part(field).begin + patch.cell;
    const SurfaceFace& face = balance.face_on(k, i);
    const double conductivity = std::max(cells.conductivity[patch.wall / 2][i], 1e-100);
    const SurfaceSum::Point centre{face.temperature - face.inflow * patch.overshoot / conductivity,
                                   k};
    SurfaceSum sum{Flow::of(balance.grid.volume() * patch.area * face.inflow), centre, centre};
    if (patch.slant < 1 - 1e-9) return sum;
    const Cell cell = cells.lattice.cell_of(i);
    // The surface follows its cell by this share, which is 0 where it is held.
    const double inner = conductivity / patch.length;
    const double share = std::max(1 - face.conductance / inner, 0.0);
    for (int wall = 0; wall < 2 * balance.grid.dimensions && share > 1e-9; ++wall) {
      if (!ends_towards(wall, patch, cell)) continue;
      const double length =
          std::clamp(patch.reaches[wall], -1.0F, 1.0F) * cells.shape.length(wall, i);
      const double rise = share * length * balance.inflow_from(wall, i, cell) /
                          std::max(cells.conductivity[wall / 2][i], 1e-100);
      SurfaceSum::Point& point = rise < 0 ? sum.coldest : sum.hottest;
      point.temperature += rise;
      point.edges |= 1 << wall;
    }
    return sum;
  }
};

// See ProbeTerm.
struct ExtendTemperature {
  BalanceView balance;
  std::array<double, most_walls> lengths;

  LAPLACE_PORTABLE double operator()(int i) const {
    const CellsView& cells = balance.cells;
    const Cell cell = cells.lattice.cell_of(i);
    double temperature = cells.temperature[i];
    for (int wall = 0; wall < 2 * balance.grid.dimensions; ++wall)
      temperature += lengths[wall] * balance.inflow_from(wall, i, cell) /
                     std::max(cells.conductivity[wall / 2][i], 1e-100);
    return temperature;
  }
};

}  // namespace laplace::heat
