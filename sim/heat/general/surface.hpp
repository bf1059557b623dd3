// The walls of a general problem, for each of its fields.
#pragma once

#include "sim/heat/general/cell_states.hpp"
#include "sim/heat/general/surface_view.hpp"

namespace laplace::heat {

class Surfaces {
 public:
  Surfaces(const AnyBackend& backend, const Settings& settings);

  // Throws BadValue.
  void update(const CellStates& cells, double time);

  // These two are the backend's. The first has each field's walls in turn.
  const SurfaceView* views() const { return device_views_.data(); }
  const SurfaceFace* faces() const { return faces_.data(); }

  int first_patch() const { return views_[walls_ - 1].faces.end; }

  SurfaceFace beside(int field, int wall, const Cell& cell) const;
  bool are_linear() const { return std::ranges::all_of(views_, &SurfaceView::is_linear); }
  // Whether what any gives to that field depends on its value.
  bool set_level_of(int field) const;

 private:
  Grid grid_;
  int walls_;
  int regions_;
  std::vector<std::string> keys_;
  std::vector<DeviceFormula> formulas_;
  std::vector<SurfaceView> views_;
  DeviceArray<SurfaceView> device_views_;
  DeviceArray<SurfaceFace> faces_;
};

}  // namespace laplace::heat
