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
  int first_patch;  // among those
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
  // Of patch k, which is in cell i.
  constexpr const SurfaceFace& face_on(int k, int i) const {
    return faces[first_patch + cells.lattice.field_of(i) * cells.shape.patch_count + k];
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
    const double own = cells.unit_enthalpy(i);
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
    const double rate = outward(wall, i) * cells.shape.area(wall, i);
    if (rate == 0) return;
    const double own = cells.unit_enthalpy(i);
    const double other = cells.enthalpy_seen_from(i, j);
    const double carried = std::abs(rate * (other - own));
    // Where the two are all but equal, their difference is only rounding.
    const bool are_equal =
        std::abs(other - own) <=
        1e-9 * (std::abs(own) + cells.unit_capacity(i) * std::abs(cells.level[i]));
    const double central =
        std::min(1.0, are_equal ? 2 * gain.by_own / (std::abs(rate) * cells.unit_capacity(i))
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
      if (cells.shape.area(back, source) > 0)
        behind = farther >= 0
                     ? upstream - cells.enthalpy_seen_from(i, farther)
                     : 2 * (cells.unit_enthalpy(source) - enthalpy_at_wall(back, source, from));
    }
    const double at_face =
        upstream + (central * ahead + (1 - central) * van_leer(behind, ahead)) / 2;
    gain.heating -= rate * (at_face - own);
    const double weight = leaves ? -rate * central / 2 : -rate * (1 - central / 2);
    const double other_capacity = cells.unit_capacity(cells.numbers[i] == cells.numbers[j] ? j : i);
    gain.by_own = std::max(gain.by_own + weight * cells.unit_capacity(i), 0.0);
    gain.by_other = std::max(gain.by_other + weight * other_capacity, 0.0);
    gain.exchange += std::abs(rate) * cells.unit_capacity(i);
  }

  LAPLACE_PORTABLE Gain through_surface(const SurfaceFace& face, double area, int i) const {
    return {face.inflow * area, face.conductance * area * cells.temperature_slope[i], 0,
            std::abs(face.conductance) * area};
  }

  LAPLACE_PORTABLE Gain conduct(int wall, int i, int j) const {
    const ShapeView& shape = cells.shape;
    if (!shape.is_cut()) return conduction(wall / 2).into(i, j);
    return conduction(wall / 2).through(i, j, shape.area(wall, i),
                                        {shape.length(wall, i), shape.length(wall ^ 1, j)},
                                        shape.contact(wall, i, j));
  }

  // In W/m² along the axis, into the cell from that side: through its face, or a larger surface.
  // It is NaN with neither.
  LAPLACE_PORTABLE double own_inflow_from(int wall, int i, const Cell& cell) const {
    const ShapeView& shape = cells.shape;
    double area = shape.area(wall, i);
    double inflow = NAN;
    if (const int j = cells.lattice.beyond(wall, i, cell[wall / 2]); area > 0)
      inflow = j < 0 ? face_beside(wall, i, cell).inflow : conduct(wall, i, j).heating / area;
    for (int k = shape.patches_of(i).begin; k < shape.patches_of(i).end; ++k) {
      const SurfacePatch& patch = shape.patches[k];
      if (patch.wall != wall || patch.area * patch.slant <= area) continue;
      area = patch.area * patch.slant;
      inflow = face_on(k, i).inflow * patch.slant;
    }
    return inflow;
  }

  // Within merged cells, what comes in at one side goes out at the other.
  LAPLACE_PORTABLE double inflow_from(int wall, int i, const Cell& cell) const {
    if (const double own = own_inflow_from(wall, i, cell); !std::isnan(own)) return own;
    const double opposite = own_inflow_from(wall ^ 1, i, cell);
    return std::isnan(opposite) ? 0 : -opposite;
  }

  LAPLACE_PORTABLE Gain through_wall(int wall, int i, const Cell& cell) const {
    const SurfaceFace& face = face_beside(wall, i, cell);
    Gain gain = through_surface(face, cells.shape.area(wall, i), i);
    if (!has_flow || !surface_beside(wall, i).is_held()) return gain;
    const double rate = outward(wall, i) * cells.shape.area(wall, i);
    gain.heating -= rate * (enthalpy_at_wall(wall, i, cell) - cells.unit_enthalpy(i));
    gain.by_own = std::max(gain.by_own - rate * cells.unit_capacity(i), 0.0);
    gain.exchange += 2 * std::abs(rate) * cells.unit_capacity(i);
    return gain;
  }

  LAPLACE_PORTABLE Gain through_face(int wall, int i, const Cell& cell) const {
    const int j = cells.lattice.beyond(wall, i, cell[wall / 2]);
    if (cells.shape.is_cut() && cells.shape.area(wall, i) == 0) return {};
    if (j < 0) return through_wall(wall, i, cell);
    if (j == i) return {};
    Gain gain = conduct(wall, i, j);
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

  LAPLACE_PORTABLE void add(int i, const Gain& gain) const {
    heating[i] += gain.heating;
    exchanges[i] += gain.exchange;
    if (fall.diagonal != nullptr) fall.diagonal[i] += gain.by_own;
  }

  LAPLACE_PORTABLE void add_face(int wall, int i, const Cell& cell) const {
    const Gain gain = balance.through_face(wall, i, cell);
    add(i, gain);
    if (fall.diagonal != nullptr) fall.coupling[wall][i] = gain.by_other;
  }

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    begin(i);
    for (int wall = 0; wall < 2 * balance.grid.dimensions; ++wall) add_face(wall, i, cell);
    const ShapeView& shape = balance.cells.shape;
    for (int k = shape.patches_of(i).begin; k < shape.patches_of(i).end; ++k)
      add(i, balance.through_surface(balance.face_on(k, i), shape.patches[k].area, i));
    if (shape.is_void(i)) add(i, {.by_own = ShapeView::void_weight});
  }
};

// The place of each cell's face towards a wall.
struct PlaceFace {
  int wall;
  const double* edges;  // along that axis, of the cells that are held
  const Coordinates* nodes;
  Coordinates* places;

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    places[i] = nodes[i];
    places[i][wall / 2] = edges[cell[wall / 2] + wall % 2];
  }
};

}  // namespace laplace::heat
