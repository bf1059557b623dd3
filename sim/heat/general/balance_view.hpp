// The heat that passes each face of a general problem, as a device sees it.
#pragma once

#include "sim/heat/general/conduction.hpp"
#include "sim/heat/general/stencil_loops.hpp"
#include "sim/heat/general/surface_view.hpp"

namespace laplace::heat {

// The mean of two slopes that makes no new extreme.
constexpr double van_leer(double a, double b) {
  return a * b > 0 ? 2 * a * b / (a + b) : 0;
}

struct BalanceView {
  CellsView cells;
  Grid grid;
  const SurfaceView* surfaces;
  const SurfaceFace* faces;
  bool has_flow;
  std::array<const double*, most_walls>
      speeds;                       // along the axis, at each cell's face towards a wall
  std::array<const int*, 3> media;  // see Conduction

  constexpr const SurfaceView& surface_beside(int wall, int i) const {
    return surfaces[cells.lattice.field_of(i) * 2 * grid.dimensions + wall];
  }
  constexpr const SurfaceFace& face_beside(int wall, int i, const Cell& cell) const {
    return faces[surface_beside(wall, i).faces.begin + grid.face_of(wall / 2, cell)];
  }
  constexpr double outward(int wall, int i) const {
    return wall % 2 == 0 ? -speeds[wall][i] : speeds[wall][i];
  }
  constexpr Conduction conduction(int axis) const {
    return {cells.conductivity[axis],
            cells.conductivity_slope[axis],
            cells.temperature,
            cells.temperature_slope,
            media[axis],
            1 / (grid.spacing[axis] * grid.spacing[axis])};
  }

  // What the flow carries through a wall: the cell's own, unless the wall is held. Flow that leaves
  // takes as much of a held wall's as conduction can make up for.
  LAPLACE_PORTABLE double enthalpy_at_wall(int wall, int i, const Cell& cell) const {
    const double own = cells.enthalpy[i];
    if (!surface_beside(wall, i).is_held()) return own;
    const SurfaceFace& face = face_beside(wall, i, cell);
    const Phase& phase = cells.phase(i);
    const double held =
        cells.enthalpy_at(i, phase.level(face.temperature, phase.liquid(cells.level[i]))).value;
    const double carried = outward(wall, i) * (held - own);
    return outward(wall, i) > 0 && std::abs(carried) > std::abs(face.inflow)
               ? own + face.inflow / outward(wall, i)
               : held;
  }

  // The face takes the mean of its cells as far as conduction keeps that bounded, and for the rest
  // a limited slope from upstream. The slope is left out of the derivatives.
  LAPLACE_PORTABLE void carry(int wall, int i, int j, const Cell& cell, Gain& gain) const {
    const int axis = wall / 2;
    const double rate = outward(wall, i) / grid.spacing[axis];
    if (rate == 0) return;
    const double own = cells.enthalpy[i];
    const double other = cells.enthalpy_seen_from(i, j);
    const double carried = std::abs(rate * (other - own));
    // Where the two are all but equal, their difference is only rounding.
    const bool are_equal = std::abs(other - own) <=
                           1e-9 * (std::abs(own) + cells.capacity[i] * std::abs(cells.level[i]));
    const double central =
        std::min(1.0, are_equal ? 2 * gain.by_own / (std::abs(rate) * cells.capacity[i])
                                : 2 * std::abs(gain.heating) / carried);
    const bool leaves = rate > 0;
    const double upstream = leaves ? own : other;
    const double ahead = (leaves ? other : own) - upstream;
    double behind = 0;
    if (central < 1) {
      Cell from = cell;
      if (!leaves) from[axis] += (j - i) / cells.lattice.stride(axis);
      const int back = leaves ? wall ^ 1 : wall;
      const int source = leaves ? i : j;
      const int farther = cells.lattice.beyond(back, source, from[axis]);
      behind = farther >= 0 ? upstream - cells.enthalpy_seen_from(i, farther)
                            : 2 * (cells.enthalpy[source] - enthalpy_at_wall(back, source, from));
    }
    const double at_face =
        upstream + (central * ahead + (1 - central) * van_leer(behind, ahead)) / 2;
    gain.heating -= rate * (at_face - own);
    const double weight = leaves ? -rate * central / 2 : -rate * (1 - central / 2);
    const double other_capacity = cells.capacity[cells.numbers[i] == cells.numbers[j] ? j : i];
    gain.by_own = std::max(gain.by_own + weight * cells.capacity[i], 0.0);
    gain.by_other = std::max(gain.by_other + weight * other_capacity, 0.0);
    gain.exchange += std::abs(rate) * cells.capacity[i];
  }

  LAPLACE_PORTABLE Gain through_wall(int wall, int i, const Cell& cell) const {
    const SurfaceFace& face = face_beside(wall, i, cell);
    const double spacing = grid.spacing[wall / 2];
    Gain gain{face.inflow / spacing, face.conductance / spacing * cells.temperature_slope[i], 0,
              std::abs(face.conductance) / spacing};
    if (!has_flow || !surface_beside(wall, i).is_held()) return gain;
    const double rate = outward(wall, i) / spacing;
    gain.heating -= rate * (enthalpy_at_wall(wall, i, cell) - cells.enthalpy[i]);
    gain.by_own = std::max(gain.by_own - rate * cells.capacity[i], 0.0);
    gain.exchange += 2 * std::abs(rate) * cells.capacity[i];
    return gain;
  }

  LAPLACE_PORTABLE Gain through_face(int wall, int i, const Cell& cell) const {
    const int j = cells.lattice.beyond(wall, i, cell[wall / 2]);
    if (j < 0) return through_wall(wall, i, cell);
    if (j == i) return {};
    Gain gain = conduction(wall / 2).into(i, j);
    if (has_flow) carry(wall, i, j, cell, gain);
    return gain;
  }
};

// What the sources and the faces of a cell add up to.
struct AddGains {
  BalanceView balance;
  double* heating;
  double* exchanges;  // see Gain
  MatrixView fall;    // with no diagonal if it is not wanted

  LAPLACE_PORTABLE void begin(int i) const {
    heating[i] = balance.cells.source[i];
    exchanges[i] = std::abs(balance.cells.source_slope[i]);
    if (fall.diagonal != nullptr) fall.diagonal[i] = -balance.cells.source_slope[i];
  }

  LAPLACE_PORTABLE void add_face(int wall, int i, const Cell& cell) const {
    const Gain gain = balance.through_face(wall, i, cell);
    heating[i] += gain.heating;
    exchanges[i] += gain.exchange;
    if (fall.diagonal == nullptr) return;
    fall.diagonal[i] += gain.by_own;
    fall.coupling[wall][i] = gain.by_other;
  }

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    begin(i);
    for (int wall = 0; wall < 2 * balance.grid.dimensions; ++wall) add_face(wall, i, cell);
  }
};

// The place of each cell's face towards a wall. The two ends of a periodic axis are one face.
struct PlaceFace {
  Grid grid;
  int wall;
  int whole_cells;  // along that axis
  Coordinates* places;

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    const int axis = wall / 2;
    const int first = axis == grid.last_axis() ? grid.first_layer : 0;
    const bool wraps = grid.wraps[axis] || first < 0 || first + grid.cells[axis] > whole_cells;
    const int face = first + cell[axis] + wall % 2;
    places[i] = grid.centre(cell);
    places[i][axis] =
        grid.origin[axis] + grid.spacing[axis] * (wraps ? wrap(face, whole_cells) : face);
  }
};

}  // namespace laplace::heat
