// The whole problem as a kernel sees it: any dimension, materials, walls and sources. Heat that
// leaves a cell through a face enters its neighbour, so the scheme conserves energy.
#pragma once

#include <cmath>
#include <cstdint>
#include <variant>

#include "sim/device/kernel.hpp"
#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

// One of each for every face of a wall, in W/m³ of the cell beside it.
template <class Real>
struct WallFaces {
  const Real* coupling;  // for each kelvin; null for a flux
  const Real* value;     // the temperature outside, or the flux
  bool gives_heat;       // a flux, and not just 0
};

template <class Real>
struct Medium {
  Grid grid;
  // A cell's kind is its material. Two more kinds stand for what lies past an axis's low and high
  // walls, with no inverse capacity. Their couplings hold where a wall's coefficient is a number.
  int kinds;
  const std::uint8_t* regions;           // null if there is one material
  std::array<const Real*, 3> couplings;  // along each axis, between each two kinds
  const Real* inverse_capacities;        // by kind
  std::array<WallFaces<Real>, most_walls> walls;
  const Real* source;        // null if there is none
  const Real* source_gains;  // by material
  bool is_even;              // see Settings

  LAPLACE_PORTABLE int material(std::ptrdiff_t i) const {
    return regions != nullptr ? regions[i] : 0;
  }
  LAPLACE_PORTABLE bool is_at(int wall, const Cell& cell) const {
    return cell[wall / 2] == (wall % 2 == 0 ? 0 : grid.cells[wall / 2] - 1);
  }

  // `beyond` is 0 inside the grid, 1 past a low wall and 2 past a high one.
  LAPLACE_PORTABLE int kind(int material, int beyond) const {
    return beyond == 0 ? material : kinds - 3 + beyond;
  }

  // In W/m³K.
  LAPLACE_PORTABLE Real between(int axis, int one_kind, int other_kind) const {
    return couplings[axis][one_kind * kinds + other_kind];
  }
  LAPLACE_PORTABLE Real coupling(int axis, std::ptrdiff_t i, std::ptrdiff_t j) const {
    return between(axis, material(i), material(j));
  }

  // The cell beyond one of a cell's faces, round a periodic axis if need be.
  LAPLACE_PORTABLE std::ptrdiff_t beyond(int wall, std::ptrdiff_t i, bool is_at_wall) const {
    const int cells = is_at_wall ? 1 - grid.cells[wall / 2] : 1;
    return i + (wall % 2 == 0 ? -cells : cells) * grid.stride(wall / 2);
  }

  // In W/m³, through the cell's face that looks towards a wall.
  LAPLACE_PORTABLE Real inflow(const Real* field, int wall, const Cell& cell, std::ptrdiff_t i,
                               bool is_at_wall) const {
    const int axis = wall / 2;
    if (is_at_wall && !grid.wraps[axis]) {
      const std::int64_t face = grid.face_of(axis, cell);
      const WallFaces<Real>& faces = walls[wall];
      if (faces.coupling == nullptr) return faces.value[face];
      return faces.coupling[face] * (faces.value[face] - field[i]);
    }
    const std::ptrdiff_t j = beyond(wall, i, is_at_wall);
    return coupling(axis, i, j) * (field[j] - field[i]);
  }

  LAPLACE_PORTABLE Real generated(std::ptrdiff_t i) const {
    return source != nullptr ? source[i] * source_gains[material(i)] : 0;
  }

  // In W/m³, whatever the temperatures: from within, and through walls that give a flux.
  template <bool may_be_at_wall = true>
  LAPLACE_PORTABLE Real supplied(const Cell& cell) const {
    Real sum = generated(grid.index(cell));
    for_each_wall([&](int wall) {
      if (may_be_at_wall && is_at(wall, cell) && walls[wall].gives_heat)
        sum += walls[wall].value[grid.face_of(wall / 2, cell)];
    });
    return sum;
  }

  // In W/m³, from all sides and from within. Kernels that add in this order get the same bits.
  template <bool may_be_at_wall = true>
  LAPLACE_PORTABLE Real heating(const Real* field, const Cell& cell) const {
    const std::ptrdiff_t i = grid.index(cell);
    Real sum = supplied<may_be_at_wall>(cell);
    for_each_wall([&](int wall) {
      const int axis = wall / 2;
      const bool is_at_wall = may_be_at_wall && is_at(wall, cell);
      if (!is_at_wall || grid.wraps[axis]) {
        const std::ptrdiff_t j = beyond(wall, i, is_at_wall);
        sum = std::fma(coupling(axis, i, j), field[j] - field[i], sum);
      } else if (const WallFaces<Real>& faces = walls[wall]; faces.coupling != nullptr) {
        const std::int64_t face = grid.face_of(axis, cell);
        sum = std::fma(faces.coupling[face], faces.value[face] - field[i], sum);
      }
    });
    return sum;
  }

  LAPLACE_PORTABLE bool has_flux_wall() const {
    bool found = false;
    for_each_wall([&](int wall) { found |= walls[wall].gives_heat; });
    return found;
  }

  LAPLACE_PORTABLE bool touches_a_wall(const Cell& cell) const {
    bool touches = false;
    for_each_wall([&](int wall) { touches |= is_at(wall, cell); });
    return touches;
  }

 private:
  // The ends of the last axis come first and last, as they do for a kernel that streams along it.
  // Written out, so that each wall's number is a constant.
  template <class Visit>
  LAPLACE_PORTABLE void for_each_wall(const Visit& visit) const {
    if (grid.dimensions == 3) {
      visit(4), visit(0), visit(1), visit(2), visit(3), visit(5);
    } else if (grid.dimensions == 2) {
      visit(2), visit(0), visit(1), visit(3);
    } else {
      visit(0), visit(1);
    }
  }
};

// One explicit pass.
template <class Real>
struct MediumSweep {
  Medium<Real> medium;
  const Real* in;
  Real* out;
  Real dt;

  // In kelvins a step, for each W/m³.
  LAPLACE_PORTABLE Real rate_of(int kind) const { return dt * medium.inverse_capacities[kind]; }
  LAPLACE_PORTABLE Real rate(std::ptrdiff_t i) const { return rate_of(medium.material(i)); }

  template <bool may_be_at_wall = true>
  LAPLACE_PORTABLE void update(const Cell& cell) const {
    const std::ptrdiff_t i = medium.grid.index(cell);
    out[i] = std::fma(rate(i), medium.template heating<may_be_at_wall>(in, cell), in[i]);
  }
};

using AnyMediumSweep = std::variant<MediumSweep<float>, MediumSweep<double>>;

// Queues one pass of at least one step and at most `steps`, and returns how many it takes.
using LaunchMediumSweep = int(const AnyMediumSweep& sweep, int steps, const Launch& launch);

}  // namespace laplace::heat
