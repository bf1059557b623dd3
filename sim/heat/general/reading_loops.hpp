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
  Flow flow;
  double low = HUGE_VAL, high = -HUGE_VAL;
  int coldest = -1, hottest = -1;  // patches

  constexpr SurfaceSum operator+(const SurfaceSum& other) const {
    const bool is_colder = other.low < low || (other.low == low && other.coldest < coldest);
    const bool is_hotter = other.high > high || (other.high == high && other.hottest < hottest);
    return {flow + other.flow, std::min(low, other.low), std::max(high, other.high),
            is_colder ? other.coldest : coldest, is_hotter ? other.hottest : hottest};
  }
};

struct ReadPatch {
  BalanceView balance;
  int region;

  LAPLACE_PORTABLE SurfaceSum operator()(int k) const {
    const SurfacePatch& patch = balance.cells.shape.patches[k];
    if (patch.region != region) return {};
    const SurfaceFace& face = balance.faces[balance.first_patch + k];
    return {Flow::of(balance.grid.volume() * patch.area * face.inflow), face.temperature,
            face.temperature, k, k};
  }
};

// See ProbeTerm.
struct ExtendTemperature {
  BalanceView balance;
  std::array<double, most_walls> lengths;

  LAPLACE_PORTABLE double operator()(int i) const {
    const CellsView& cells = balance.cells;
    const Cell cell =
        balance.grid.cell_in_row(i % cells.lattice.cells[0], i / cells.lattice.cells[0]);
    double temperature = cells.temperature[i];
    for (int wall = 0; wall < 2 * balance.grid.dimensions; ++wall)
      temperature += lengths[wall] * balance.inflow_from(wall, i, cell) /
                     std::max(cells.conductivity[wall / 2][i], 1e-100);
    return temperature;
  }
};

}  // namespace laplace::heat
