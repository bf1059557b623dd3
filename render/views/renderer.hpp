#pragma once

#include "render/gl/hand_over.hpp"
#include "render/views/body_view.hpp"
#include "render/views/cell_view.hpp"
#include "render/views/grid_view.hpp"
#include "render/views/volume_view.hpp"
#include "render/views/well_view.hpp"

namespace laplace::render {

// The one draw path, for the window and for pictures alike. Needs a current context.
class Renderer {
 public:
  explicit Renderer(bool allows_interop)
      : hand_over_(allows_interop), potential_hand_over_(allows_interop) {}

  // On return the frames' memory may be reused.
  void show(const Frames& frames, bool is_volume);
  void show_shape(const ShapeMap& map, bool is_volume) {
    is_volume ? volume_view_.load_shape(map) : grid_view_.load_shape(map);
  }
  void show_owners(const OwnerPatch& patch) { grid_view_.load_owners(patch); }

  // Each fills the area with the frames that were shown last, which must be of its kind.
  void draw(const gl::Area& area, const BodyLook& look);
  void draw(const gl::Area& area, const GridLook& look) const;
  void draw(const gl::Area& area, const VolumeLook& look);

  // At a place of the grid, in shares of its axes: the mean of the texel's cells.
  double value_at(glm::dvec3 place) const;

  const HandOver& hand_over() const { return hand_over_; }

 private:
  HandOver hand_over_;
  HandOver potential_hand_over_;
  BodyView body_view_;
  CellView cell_view_;
  GridView grid_view_;
  VolumeView volume_view_;
  WellView well_view_;
  std::variant<BodyLayout, GridLayout> layout_;
  bool has_potential_ = false;
};

}  // namespace laplace::render
