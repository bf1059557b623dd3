// The heat that each cell gains, by conduction, flow, walls and sources.
#pragma once

#include "sim/heat/general/balance_view.hpp"
#include "sim/heat/general/slab.hpp"
#include "sim/heat/general/stencil_solver.hpp"
#include "sim/heat/general/surface.hpp"
#include "sim/heat/reaction/jacobian_bounds.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

class Balance {
 public:
  // The backend and the slab outlive it. Throws InputError.
  Balance(const AnyBackend& backend, const Slab& slab);

  // `fall`, which may be null, gets about how the heating falls as the levels rise. Throws
  // BadValue, on all ranks alike.
  void update(const CellValues& levels, double time, StencilMatrix* fall = nullptr);
  // Only that of the cells. It throws alike too.
  void update_enthalpy(const CellValues& levels);

  // These are of the last update. All but the last are of the whole grid.
  // One over the longest explicit step that cannot overshoot, after an update with no `fall`.
  double safe_rate() const;
  JacobianBounds cross_slopes() const;
  Powers powers(int field = 0) const;
  double stored_heat() const;
  std::vector<VoidReading> read_voids(int field) const;
  std::vector<double> read_probes(int field) const;  // only of CutCells
  CellValues conducted_flux(int axis) const;

  // How far the rounding of the other fields may move this one, in a solve with that inertia.
  double noise_in(int field, double inertia) const;
  // See dives_below_zero.
  bool may_pass_a_pole(const CellValues& before, const CellValues& after) const;

  const Slab& slab() const { return slab_; }
  const Surfaces& surfaces() const { return surfaces_; }
  // Whether anything that it gains depends on its level, so that a steady state can tell that.
  bool is_anchored(int field) const;
  double volume() const { return grid_.volume(); }  // of a cell
  bool is_linear() const;
  bool has_flow() const { return !velocity_.empty(); }

  CellStates cells;
  CellValues heating;  // in W/m³

 private:
  BalanceView view() const;
  void fail_together(const std::function<void()>& work) const;
  void update_velocity(double time);
  void update_slab(const CellValues& levels, double time, StencilMatrix* fall);
  Bounds own_bounds(const CellValues& values, int field) const;

  const Slab& slab_;
  Grid grid_;
  Surfaces surfaces_;
  std::vector<DeviceFormula> velocity_;
  std::optional<double> velocity_time_;
  DeviceArray<int> all_cells_;  // these three only with a flow
  std::array<CellValues, 3> edges_;
  DeviceArray<Coordinates> face_places_;
  std::array<CellValues, most_walls> speeds_;
  std::array<DeviceArray<int>, 3> media_;
  CellValues exchanges_;
  std::optional<double> time_;  // of the last update, if it came to its end
};

}  // namespace laplace::heat
