// The loops of an iteration of Newton's method.
#pragma once

#include "sim/heat/general/cells_view.hpp"

namespace laplace::heat {

struct AddInertia {
  CellsView cells;
  double inertia;
  const double* base;
  const double* heating;
  double* residual;
  double* diagonal;

  LAPLACE_PORTABLE void operator()(int i) const {
    residual[i] = heating[i] - inertia * (cells.enthalpy[i] - base[i]);
    diagonal[i] += inertia * cells.capacity[i];
  }
};

struct MeasurePositive {
  const double* values;

  LAPLACE_PORTABLE Extent operator()(int i) const {
    return values[i] > 0 ? Extent{values[i], values[i]} : Extent{};
  }
};

struct MoveLevel {
  CellsView cells;
  double share;
  const double* moves;
  double* levels;

  LAPLACE_PORTABLE void operator()(int i) const {
    if (cells.shape.is_void(i)) return;
    levels[i] = cells.phase(i).limit_move(levels[i], levels[i] + share * moves[i]);
  }
};

}  // namespace laplace::heat
