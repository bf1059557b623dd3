// Between a Medium and the finest level of the multigrid, for the host and the device.
#pragma once

#include "sim/heat/problem/medium.hpp"
#include "sim/heat/solve/level.hpp"

namespace laplace::heat {

// rate · C (T − base) = heating(T): a backward Euler step of 1 / rate, or with a rate of 0 the
// steady state.
struct Equation {
  Medium<double> medium;
  const double* capacities;
  double rate;

  LAPLACE_PORTABLE double mass(std::ptrdiff_t i) const {
    return rate * capacities[medium.material(i)];
  }

  LAPLACE_PORTABLE double to_wall(int wall, const Cell& cell) const {
    const double* coupling = medium.walls[wall].coupling;
    return coupling != nullptr && medium.is_at(wall, cell)
               ? coupling[medium.grid.face_of(wall / 2, cell)]
               : 0;
  }

  LAPLACE_PORTABLE double across(int wall, const Cell& cell) const {
    const Grid& grid = medium.grid;
    const bool is_at_wall = medium.is_at(wall, cell);
    if (is_at_wall && (!grid.wraps[wall / 2] || grid.cells[wall / 2] == 1))
      return to_wall(wall, cell);
    const std::ptrdiff_t i = grid.index(cell);
    return medium.coupling(wall / 2, i, medium.beyond(wall, i, is_at_wall));
  }
};

// Gives a loop over a rank's own layers the cells as they count with the halo.
template <class Body>
struct FromLayer {
  Body body;
  int axis;
  int first;

  LAPLACE_PORTABLE void operator()(Cell cell) const {
    cell[axis] += first;
    body(cell);
  }
};

struct Assemble {
  Equation equation;
  Level level;
  Cell last;  // of the rank's own cells

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    const std::ptrdiff_t i = level.index(cell);
    level.mass[i] = equation.mass(equation.medium.grid.index(cell));
    for (int axis = 0; axis < level.dimensions; ++axis) {
      level.coupling[axis][i] = equation.across(2 * axis, cell);
      if (cell[axis] == last[axis])
        level.coupling[axis][i + level.stride[axis]] = equation.across(2 * axis + 1, cell);
    }
  }
};

// How much more heat a cell loses when the whole field rises by one kelvin.
struct RowSum {
  Equation equation;

  LAPLACE_PORTABLE double operator()(const Cell& cell) const {
    double sum = equation.mass(equation.medium.grid.index(cell));
    for (int wall = 0; wall < 2 * equation.medium.grid.dimensions; ++wall)
      sum += equation.to_wall(wall, cell);
    return sum;
  }
};

// With the field as the base.
struct SetRightSide {
  Medium<double> medium;
  const double* field;
  Level level;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    level.right_side[level.index(cell)] = medium.heating(field, cell);
  }
};

// The result may be the values.
struct Shift {
  Level level;
  const double* values;
  double shift;
  double* result;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    result[level.index(cell)] = values[level.index(cell)] + shift;
  }
};

struct Accumulate {
  Level level;
  const double* values;
  double* sums;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    sums[level.index(cell)] += values[level.index(cell)];
  }
};

// result = base + weight · (change + correction). The result may be the base.
struct AddChange {
  Grid grid;
  Level level;
  const double* base;
  const double* change;
  const double* correction;  // may be null
  double weight;
  double* result;

  LAPLACE_PORTABLE void operator()(const Cell& cell) const {
    const std::ptrdiff_t i = grid.index(cell);
    const std::ptrdiff_t j = level.index(cell);
    result[i] = base[i] + weight * (correction != nullptr ? change[j] + correction[j] : change[j]);
  }
};

// A cell's part of the net heat that base + change leaves unaccounted for. What passes between
// cells cancels in the sum, so it is left out, and its rounding with it.
struct Unaccounted {
  Equation equation;
  Level level;
  const double* base;
  const double* change;

  LAPLACE_PORTABLE double operator()(const Cell& cell) const {
    const Medium<double>& medium = equation.medium;
    const std::ptrdiff_t i = medium.grid.index(cell);
    double sum = medium.generated(i) - RowSum{equation}(cell)*change[level.index(cell)];
    for (int wall = 0; wall < 2 * medium.grid.dimensions; ++wall) {
      if (medium.is_at(wall, cell) && !medium.grid.wraps[wall / 2])
        sum += medium.inflow(base, wall, cell, i, true);
    }
    return sum;
  }
};

}  // namespace laplace::heat
