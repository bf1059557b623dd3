// The heat that each cell gains, by conduction, flow, walls and sources.
#pragma once

#include "sim/heat/general/conduction.hpp"
#include "sim/heat/general/slab.hpp"
#include "sim/heat/general/surface.hpp"
#include "sim/heat/reaction/jacobian_bounds.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

class Balance {
 public:
  // The slab outlives it. Throws InputError.
  Balance(const Slab& slab, int threads);

  // `fall`, which may be null, gets about how the heating falls as the levels rise. Throws
  // BadValue, on all ranks alike.
  void update(const CellValues& levels, double time, StencilMatrix* fall = nullptr);

  // These are of the last update. All but the last are of the whole grid.
  // One over the longest explicit step that cannot overshoot, after an update with no `fall`.
  double safe_rate() const;
  JacobianBounds cross_slopes() const;
  Powers powers(int field = 0) const;
  double stored_heat() const;
  CellValues conducted_flux(int axis) const;

  // How far the rounding of the other fields may move this one, in a solve with that inertia.
  double noise_in(int field, double inertia) const;
  // See dives_below_zero.
  bool may_pass_a_pole(const CellValues& before, const CellValues& after) const;

  const Slab& slab() const { return slab_; }
  const Surface& surface(int field, int wall) const {
    return surfaces_[field * 2 * grid_.dimensions + wall];
  }
  // Whether anything that it gains depends on its level, so that a steady state can tell that.
  bool is_anchored(int field) const;
  double volume() const { return grid_.volume(); }  // of a cell
  bool is_linear() const;
  bool has_flow() const { return !velocity_.empty(); }

  CellStates cells;
  CellValues heating;  // in W/m³

 private:
  const Surface& surface_beside(int wall, int i) const {
    return surface(cells.lattice.field_of(i), wall);
  }
  double place_of_face(int wall, const Cell& cell) const;
  void update_velocity(double time);
  Conduction conduction(int axis) const;
  void add(const Gain& gain, int wall, int i, StencilMatrix* fall);
  void update_slab(const CellValues& levels, double time, StencilMatrix* fall);
  void update_row(int row, StencilMatrix* fall);
  double outward(int wall, int i) const {
    return wall % 2 == 0 ? -speeds_[wall][i] : speeds_[wall][i];
  }
  Bounds own_bounds(const CellValues& values, int field) const;
  double heat_in(int i) const;
  double enthalpy_at_wall(int wall, int i, const Cell& cell) const;
  void carry(int wall, int i, int j, const Cell& cell, Gain& gain) const;
  Gain through_wall(int wall, int i, const Cell& cell) const;
  Gain through_face(int wall, int i, const Cell& cell) const;

  const Slab& slab_;
  Grid grid_;
  std::vector<Surface> surfaces_;
  int threads_;
  std::vector<BatchFormula> velocity_;
  std::optional<double> velocity_time_;
  std::array<CellValues, most_walls> speeds_;  // along the axis, at each cell's face towards a wall
  std::array<std::vector<int>, 3> media_;      // see Conduction
  CellValues exchanges_;                       // see Gain
  CellValues row_rates_;                       // the greatest exchange over capacity in each row
  std::optional<double> time_;                 // of the last update, if it came to its end
};

}  // namespace laplace::heat
