// What a Balance tells of its last update.
#include "sim/heat/general/balance.hpp"

namespace laplace::heat {

double Balance::safe_rate() const {
  double rate = 0;
  for (int field = 0; field < cells.lattice.fields; ++field) {
    const Range own = slab_.own_cells(field);
    for (int row = own.begin / grid_.cells[0]; row < own.end / grid_.cells[0]; ++row)
      rate = std::max(rate, row_rates_[row]);
  }
  if (slab_.ranks().are_several()) rate = slab_.ranks().max(rate);
  return cells.lattice.fields == 1 ? rate
                                   : rate + cross_slopes().coupling_rate(cells.lattice.fields);
}

JacobianBounds Balance::cross_slopes() const {
  JacobianBounds slopes;
  for (int field = 0; field < std::ssize(cells.reaction_slopes); ++field) {
    for (int by = 0; by < cells.lattice.fields; ++by)
      slopes.at(field, by) = own_bounds(cells.reaction_slopes[field], by);
  }
  return slab_.total(slopes);
}

Bounds Balance::own_bounds(const CellValues& values, int field) const {
  Bounds bounds;
  for (int i = slab_.own_cells(field).begin; i < slab_.own_cells(field).end; ++i)
    bounds.include(values[i]);
  return bounds;
}

double Balance::noise_in(int field, double inertia) const {
  if (cells.lattice.fields == 1) return 0;
  double pushed = 0;
  double largest = 0;
  for (int i = 0; i < cells.lattice.count(); ++i) {
    const double slope = cells.reaction_slopes[field][i];
    pushed = std::max(pushed, std::abs(slope * cells.level[i]));
    if (slope != 0) largest = std::max(largest, std::abs(cells.level[i]));
  }
  return 1e-14 * (pushed < inertia * largest ? pushed / inertia : largest);
}

bool Balance::may_pass_a_pole(const CellValues& before, const CellValues& after) const {
  if (std::ranges::none_of(cells.substances, &Substance::may_have_pole)) return false;
  for (int field = 0; field < cells.lattice.fields; ++field) {
    const Bounds start = slab_.total(own_bounds(before, field));
    if (dives_below_zero(start, slab_.total(own_bounds(after, field)))) return true;
  }
  return false;
}

// Enthalpies count from T = 0.
Powers Balance::powers(int field) const {
  const double volume = grid_.volume();
  Powers powers;
  double gross = 0;
  const auto add_up = [&](WideSum& sum, double power) {
    sum = sum + WideSum{power};
    gross += std::abs(power);
  };
  WideSum sources;
  const Range own = slab_.own_cells(field);
  for (int i = own.begin; i < own.end; ++i) add_up(sources, volume * cells.source[i]);
  powers.source = slab_.total(sources).value();
  for (int wall = 0; wall < 2 * grid_.dimensions; ++wall) {
    WideSum flow;
    for (const Cell& cell : slab_.cells_beside(wall)) {
      const int i = field * cells.lattice.size() + cells.lattice.index(cell);
      double inflow = through_face(wall, i, cell).heating * grid_.spacing[wall / 2];
      if (has_flow() && outward(wall, i) != 0) inflow -= outward(wall, i) * heat_in(i);
      add_up(flow, volume / grid_.spacing[wall / 2] * inflow);
    }
    powers.walls.at(wall) = slab_.total(flow).value();
  }
  powers.gross = slab_.total(gross);
  return powers;
}

double Balance::heat_in(int i) const {
  return cells.enthalpy[i] - cells.enthalpy_at(i, cells.substance(i).phase.level(0)).value;
}

double Balance::stored_heat() const {
  WideSum sum;
  for (int i = slab_.own_cells().begin; i < slab_.own_cells().end; ++i)
    sum = sum + WideSum{heat_in(i)};
  return slab_.total(sum).value() * grid_.volume();
}

// The mean of what passes a cell's two faces.
CellValues Balance::conducted_flux(int axis) const {
  CellValues flux(heating.size());
  cells.lattice.for_each([&](int i, const Cell& cell) {
    const auto inflow = [&](int wall) {
      const int j = cells.lattice.beyond(wall, i, cell[axis]);
      return j < 0 ? surface_beside(wall, i).beside(cell).inflow
                   : conduction(axis).into(i, j).heating * grid_.spacing[axis];
    };
    flux[i] = (inflow(2 * axis) - inflow(2 * axis + 1)) / 2;
  });
  return flux;
}

}  // namespace laplace::heat
