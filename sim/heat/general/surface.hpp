// A wall of a general problem. Convection and radiation act at the surface's own temperature, which
// is where they balance the conduction through half a cell.
#pragma once

#include "sim/heat/general/cell_states.hpp"

namespace laplace::heat {

class Surface {
 public:
  struct Face {
    double temperature = 0;
    double inflow = 0;       // in W/m², by conduction
    double conductance = 0;  // how fast that falls as the cell warms, in W/m²K
  };

  // Of the settings' own field, if they have one.
  Surface(const Settings& settings, int wall);

  // Throws BadValue.
  void update(const CellStates& cells, double time);

  const Face& beside(const Cell& cell) const { return faces_[grid_.face_of(wall_ / 2, cell)]; }
  bool is_held() const { return law_.kind == WallKind::temperature; }
  bool is_linear() const { return is_linear_; }
  // Whether what it gives depends on the body's temperature.
  bool sets_temperature() const { return is_held() || formula_.uses_temperature(); }

 private:
  Face hold(const CellStates& cells, int i, const BatchFormula::Place& place, double time) const;
  Face exchange(const CellStates& cells, int i, const BatchFormula::Place& place,
                double time) const;

  int wall_;
  int field_;
  std::string key_;
  Grid grid_;
  WallLaw law_;
  BatchFormula formula_;  // the temperature that it is held at, or the inflow at the surface's
  bool is_linear_;
  double coldest_;  // absolute zero, if it radiates
  std::vector<Face> faces_;
};

}  // namespace laplace::heat
