// The heat that each cell gains, by conduction, flow, walls and sources.
#pragma once

#include "sim/heat/general/surface.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

class Balance {
 public:
  // Throws InputError.
  Balance(const Settings& settings, int threads);

  // `fall`, which may be null, gets about how the heating falls as the levels rise. Throws
  // BadValue.
  void update(const CellValues& levels, double time, StencilMatrix* fall = nullptr);

  // These are of the last update.
  double safe_rate() const;  // one over the longest explicit step that cannot overshoot
  Powers powers() const;
  double stored_heat() const;

  double volume() const { return grid_.volume(); }  // of a cell
  bool is_linear() const;
  bool has_reaction() const {
    return std::ranges::any_of(cells.substances, [](const Substance& own) {
      return own.source && own.source->uses_temperature();
    });
  }
  bool has_flow() const { return !velocity_.empty(); }

  CellStates cells;
  std::vector<Surface> surfaces;
  CellValues heating;  // in W/m³

 private:
  // Through one face.
  struct Gain {
    double heating = 0;
    double by_own = 0;    // how it falls as the cell's level rises
    double by_other = 0;  // how it rises with the level beyond
    double exchange = 0;  // in W/m³K, for the limit of stability
  };

  void update_velocity(double time);
  Gain conduct(int axis, int i, int j) const;
  double outward(int wall, int i) const {
    return wall % 2 == 0 ? -speeds_[wall][i] : speeds_[wall][i];
  }
  double enthalpy_at_wall(int wall, int i, const Cell& cell) const;
  void carry(int wall, int i, int j, const Cell& cell, Gain& gain) const;
  Gain through_wall(int wall, int i, const Cell& cell) const;
  Gain through_face(int wall, int i, const Cell& cell) const;

  Grid grid_;
  int threads_;
  std::vector<BatchFormula> velocity_;
  std::optional<double> velocity_time_;
  std::array<CellValues, most_walls> speeds_;  // along the axis, at each cell's face towards a wall
  CellValues rates_;
  std::optional<double> time_;  // of the last update, if it came to its end
};

}  // namespace laplace::heat
