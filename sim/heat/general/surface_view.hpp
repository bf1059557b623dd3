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

// A wall of one field, or the surface of a region. The second has no faces of its own, since those
// of all patches follow the walls' in one run, field by field.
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

// Where a face is, and what is behind it.
struct FaceSite {
  int surface;
  int cell;
  int axis;
  double length;  // 0 if it is void
  Coordinates place;
};

struct UpdateFace {
  CellsView cells;
  Grid grid;
  const SurfaceView* surfaces;
  int walls;  // among those, of all fields
  int regions;
  SurfaceFace* faces;
  double time;

  constexpr int first_patch() const { return surfaces[walls - 1].faces.end; }

  LAPLACE_PORTABLE FaceSite site_of(int number) const {
    if (number >= first_patch()) {
      const int field = (number - first_patch()) / cells.shape.patch_count;
      const SurfacePatch& patch =
          cells.shape.patches[(number - first_patch()) % cells.shape.patch_count];
      return {walls + field * regions + patch.region - 1,
              cells.lattice.part(field).begin + patch.cell, patch.wall / 2, patch.length,
              patch.place};
    }
    int k = 0;
    while (number >= surfaces[k].faces.end) ++k;
    const int wall = surfaces[k].wall;
    const int axis = wall / 2;
    const Cell cell = grid.cell_at(wall, number - surfaces[k].faces.begin);
    const int i = surfaces[k].field * cells.lattice.size() + cells.lattice.index(cell);
    FaceSite site{k, i, axis, cells.shape.area(wall, i) > 0 ? cells.shape.length(wall, i) : 0,
                  surfaces[k].law.event(grid, wall, cell, time).place};
    for (int other = 0; other < 3 && cells.shape.is_cut(); ++other) {
      if (other != axis) site.place[other] = cells.places[i][other];
    }
    return site;
  }

  LAPLACE_PORTABLE FirstFault operator()(int number) const {
    const FaceSite site = site_of(number);
    if (site.length == 0) return {};
    const SurfaceView& own = surfaces[site.surface];
    const SurfaceFace face = own.is_held() ? hold(own, site) : exchange(own, site);
    faces[number] = face;
    return face.temperature < own.coldest || !std::isfinite(face.inflow) ? FirstFault{number}
                                                                         : FirstFault{};
  }

  LAPLACE_PORTABLE SurfaceFace hold(const SurfaceView& surface, const FaceSite& site) const {
    const int i = site.cell;
    const int axis = site.axis;
    const Coordinates& place = site.place;
    const double held = surface.formula.at(place, time, 0).value;
    const FormulaView& formula = cells.substance(i).conductivity[axis];
    double conductivity = cells.conductivity[axis][i];
    if (formula.uses_temperature) {
      const double outer =
          formula.at(cells.places[i], time, cells.phase(i).level(held), cells.fields_at(i)).value;
      if (outer < 0) return {held, NAN, outer};
      conductivity = (conductivity + outer) / 2;
    }
    const double conductance = surface.law.coupling(conductivity, 2 * site.length, 0);
    return {surface.law.holds_at_ghost ? (held + cells.temperature[i]) / 2 : held,
            conductance * (held - cells.temperature[i]), conductance};
  }

  LAPLACE_PORTABLE SurfaceFace exchange(const SurfaceView& surface, const FaceSite& site) const {
    const int i = site.cell;
    const double inner = std::max(cells.conductivity[site.axis][i] / site.length, 1e-150);
    const double own = cells.temperature[i];
    const auto inflow_at = [&](double rise) {
      return surface.formula.at(site.place, time, own + rise);
    };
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

// The sum over one face is its site.
struct LocateFace {
  struct Found {
    FaceSite site{};

    constexpr Found operator+(const Found& other) const { return site.length > 0 ? *this : other; }
  };

  UpdateFace update;

  LAPLACE_PORTABLE Found operator()(int number) const { return {update.site_of(number)}; }
};

}  // namespace laplace::heat
