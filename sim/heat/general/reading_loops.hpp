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
    const double spacing = balance.grid.spacing[wall / 2];
    double inflow = balance.through_face(wall, i, cell).heating * spacing;
    if (balance.has_flow && balance.outward(wall, i) != 0)
      inflow -= balance.outward(wall, i) * cells.heat_in(i);
    return Flow::of(balance.grid.volume() / spacing * inflow);
  }
};

struct FindHeat {
  CellsView cells;

  LAPLACE_PORTABLE WideSum operator()(int i) const { return {cells.heat_in(i)}; }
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
    const auto inflow = [&](int wall) {
      const int j = balance.cells.lattice.beyond(wall, i, cell[axis]);
      return j < 0 ? balance.face_beside(wall, i, cell).inflow
                   : balance.conduction(axis).into(i, j).heating * balance.grid.spacing[axis];
    };
    flux[i] = (inflow(2 * axis) - inflow(2 * axis + 1)) / 2;
  }
};

}  // namespace laplace::heat
