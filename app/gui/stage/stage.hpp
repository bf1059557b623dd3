// The picture of the simulation with its legend, for the window and for `laplace render` alike.
#pragma once

#include "app/gui/stage/grid_rectangle.hpp"
#include "app/gui/stage/ownership.hpp"
#include "render/views/renderer.hpp"

namespace laplace::app {

class Stage {
 public:
  explicit Stage(bool allows_interop) : renderer_(allows_interop) {}

  // A newly opened scene brings its own view.
  void show(const Status& status, const Frames& frames);

  bool has_frame() const { return has_frame_; }

  // In each frame: first this, while Dear ImGui's frame is open. An empty caption takes no room.
  void compose(Box box, const Status& status, const std::optional<LaunchFacts>& launch,
               const std::string& caption);
  // And then this, before Dear ImGui draws.
  void draw(render::gl::Name framebuffer);

  ViewSettings& view() { return view_; }
  void reset_camera();
  // By a drag, in points: round the bodies, or across a grid.
  void drag(ImVec2 by);
  void zoom_by_wheel(float notches, ImVec2 towards);

  int& marked_block() { return marked_block_; }
  const Ownership& ownership() const { return ownership_; }
  const Box& box() const { return box_; }
  const GridRectangle& rectangle() const { return rectangle_; }
  render::ValueRange range() const { return grid_look_.range; }
  // The place of a grid, or of its slice, that is under a point, in shares of its axes.
  std::optional<glm::dvec3> place_under(ImVec2 point) const;
  double temperature_at(glm::dvec3 place) const;  // NaN in a void
  // In the framing's radii.
  glm::vec3 point_under(ImVec2 point) const;
  const render::HandOver& hand_over() const { return renderer_.hand_over(); }

 private:
  render::Camera camera() const;
  void show_shape(const heat::Settings& settings);
  void choose_scale(const GridLayout& layout);
  void compose_flat_grid(Box room, const Status& status, bool owners_changed);
  void compose_volume(const Status& status);
  void compose_bodies(const Status& status);
  void draw_legend(const Box& strip) const;
  bool shows_owners() const { return view_.owners && ownership_.is_known(); }

  render::Renderer renderer_;
  std::variant<BodyLayout, GridLayout> layout_;
  bool has_frame_ = false;
  int openings_ = 0;
  int loads_ = 0;
  enum class Kind { bodies, flat_grid, volume, map } kind_ = Kind::bodies;
  ViewSettings first_view_;
  ViewSettings view_;
  Ownership ownership_;
  Box box_;

  render::BodyLook body_look_;
  int marked_block_ = 0;

  render::GridLook grid_look_;
  render::VolumeLook volume_look_;
  render::ShapeMap shape_;
  std::shared_ptr<const heat::RegionMap> shown_regions_;
  render::ValueRange widest_range_;
  std::string quantity_;  // that the colours stand for
  GridRectangle rectangle_;
  glm::dvec2 centre_{0.5};
  int zoomed_to_cells_ = 0;  // by the overlay, if it is on
};

}  // namespace laplace::app
