// A wall of a general problem, as a device sees it. Convection and radiation act at the surface's
// own temperature, which is where they balance the conduction through half a cell.
#pragma once

#include "sim/heat/general/cells_view.hpp"
#include "sim/heat/problem/wall_law.hpp"

namespace laplace::heat {

struct SurfaceFace {
  double temperature = 0;
  double inflow = 0;       // in W/m², by conduction
  double conductance = 0;  // how fast that falls as the cell warms, in W/m²K
};

// Of one field.
struct SurfaceView {
  int field;
  int wall;
  Range faces;  // among those of all surfaces
  WallLaw law;
  FormulaView formula;  // the temperature that it is held at, or the inflow at the surface's
  bool is_linear;
  double coldest;  // absolute zero, if it radiates

  constexpr bool is_held() const { return law.kind == WallKind::temperature; }
};

struct UpdateFace {
  CellsView cells;
  Grid grid;
  const SurfaceView* surfaces;
  SurfaceFace* faces;
  double time;

  LAPLACE_PORTABLE FirstFault operator()(int number) const {
    const SurfaceView* own = surfaces;
    while (number >= own->faces.end) ++own;
    const Cell cell = grid.cell_at(own->wall, number - own->faces.begin);
    const int i = own->field * cells.lattice.size() + cells.lattice.index(cell);
    const Coordinates place = own->law.event(grid, own->wall, cell, time).place;
    const SurfaceFace face = own->is_held() ? hold(*own, i, place) : exchange(*own, i, place);
    faces[number] = face;
    return face.temperature < own->coldest || !std::isfinite(face.inflow) ? FirstFault{number}
                                                                          : FirstFault{};
  }

  LAPLACE_PORTABLE SurfaceFace hold(const SurfaceView& surface, int i,
                                    const Coordinates& place) const {
    const int axis = surface.wall / 2;
    const double held = surface.formula.at(place, time, 0).value;
    const FormulaView& formula = cells.substance(i).conductivity[axis];
    double conductivity = cells.conductivity[axis][i];
    if (formula.uses_temperature)
      conductivity =
          (conductivity +
           formula.at(cells.places[i], time, cells.phase(i).level(held), cells.fields_at(i))
               .value) /
          2;
    const double conductance =
        surface.law.coupling(std::max(conductivity, 0.0), grid.spacing[axis], 0);
    return {surface.law.holds_at_ghost ? (held + cells.temperature[i]) / 2 : held,
            conductance * (held - cells.temperature[i]), conductance};
  }

  LAPLACE_PORTABLE SurfaceFace exchange(const SurfaceView& surface, int i,
                                        const Coordinates& place) const {
    const int axis = surface.wall / 2;
    const double inner = std::max(2 * cells.conductivity[axis][i] / grid.spacing[axis], 1e-150);
    const double own = cells.temperature[i];
    const auto inflow_at = [&](double rise) { return surface.formula.at(place, time, own + rise); };
    // Newton's method, within a bracket. A value that is not finite counts as past the root.
    double rise = 0;
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    double last_good = 0;
    for (int iteration = 0; iteration < 300; ++iteration) {
      const auto [inflow, slope] = inflow_at(rise);
      if (!std::isfinite(inflow) && iteration == 0) break;
      const bool is_below = std::isfinite(inflow) ? inflow > inner * rise : rise < last_good;
      (is_below ? low : high) = rise;
      if (std::isfinite(inflow)) last_good = rise;
      const double outer = std::max(-slope, -inner / 2);
      const double move = (inflow - inner * rise) / (inner + outer);
      const double rounding = 1e-12 * (std::abs(own) + std::abs(rise));
      if (surface.is_linear || std::abs(move) <= rounding)
        return {own + rise + move, inflow - outer * move, inner * outer / (inner + outer)};
      // A formula that jumps holds the surface there.
      if (high - low <= rounding && std::isfinite(inflow_at(low).value + inflow_at(high).value))
        return {own + rise, inner * rise, inner};
      const bool is_inside =
          rise + move > low && rise + move < high && (iteration < 20 || std::isinf(high - low));
      rise = is_inside ? rise + move : (low + high) / 2;
    }
    return {own, NAN};
  }
};

}  // namespace laplace::heat
