// The whole problem as a kernel sees it: any dimension, materials, walls and sources. Heat that
// leaves a cell through a face enters its neighbour, so the scheme conserves energy.
#pragma once

#include <cstdint>
#include <variant>

#include "sim/core/kernel.hpp"
#include "sim/heat/grid.hpp"

namespace laplace::heat {

// One of each for every face of a wall, in W/m³ of the cell beside it.
template <class Real>
struct WallFaces {
  const Real* coupling;  // for each kelvin; null for a flux
  const Real* value;     // the temperature outside, or the flux
};

template <class Real>
struct Medium {
  Grid grid;
  std::array<Real, 3> per_area;  // 1 / spacing²
  int materials;
  const std::uint8_t* regions;  // null if there is one material
  const Real* conductivities;   // of the face between each two materials
  const Real* inverse_capacities;
  std::array<WallFaces<Real>, most_walls> walls;
  const Real* source;        // null if there is none
  const Real* source_gains;  // by material

  LAPLACE_PORTABLE int material(std::ptrdiff_t i) const {
    return regions != nullptr ? regions[i] : 0;
  }
  LAPLACE_PORTABLE bool is_at(int wall, const Cell& cell) const {
    return cell[wall / 2] == (wall % 2 == 0 ? 0 : grid.cells[wall / 2] - 1);
  }

  // In W/m³K, between cells i and j.
  LAPLACE_PORTABLE Real coupling(int axis, std::ptrdiff_t i, std::ptrdiff_t j) const {
    return per_area[axis] * conductivities[material(i) * materials + material(j)];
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

  // In W/m³, from all sides and from within.
  template <bool may_be_at_wall = true>
  LAPLACE_PORTABLE Real heating(const Real* field, const Cell& cell) const {
    const std::ptrdiff_t i = grid.index(cell);
    const auto along = [&](int low) {
      const int high = low + 1;
      return inflow(field, low, cell, i, may_be_at_wall && is_at(low, cell)) +
             inflow(field, high, cell, i, may_be_at_wall && is_at(high, cell));
    };
    Real sum = along(0);
    if (grid.dimensions > 1) sum += along(2);
    if (grid.dimensions > 2) sum += along(4);
    return sum + generated(i);
  }
};

// One explicit step.
template <class Real>
struct MediumSweep {
  Medium<Real> medium;
  const Real* in;
  Real* out;
  Real dt;

  template <bool may_be_at_wall = true>
  LAPLACE_PORTABLE Real change(const Cell& cell) const {
    const int material = medium.material(medium.grid.index(cell));
    return dt * medium.inverse_capacities[material] *
           medium.template heating<may_be_at_wall>(in, cell);
  }

  template <bool may_be_at_wall = true>
  LAPLACE_PORTABLE void update(const Cell& cell) const {
    const std::ptrdiff_t i = medium.grid.index(cell);
    out[i] = in[i] + change<may_be_at_wall>(cell);
  }
};

using AnyMediumSweep = std::variant<MediumSweep<float>, MediumSweep<double>>;
using LaunchMediumSweep = void(const AnyMediumSweep& sweep, const Launch& launch);

}  // namespace laplace::heat
