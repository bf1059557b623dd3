#pragma once

#include <optional>

#include "render/gl/gl.hpp"
#include "render/views/look.hpp"
#include "sim/device/frame.hpp"

namespace laplace::render {

// A 3D temperature field: a slice, and before it a haze that is denser where it is hotter. The haze
// is marched at a lower resolution. A grid with regions is drawn as a solid instead.
class VolumeView {
 public:
  VolumeView();

  void load(gl::Name texels, const GridLayout& layout);
  void load_shape(const ShapeMap& map);
  void draw(const GridLayout& layout, const gl::Area& area, const VolumeLook& look);

 private:
  void aim(const gl::Program& program, const GridLayout& layout, float aspect,
           const VolumeLook& look) const;
  void march_haze(const GridLayout& layout, float aspect, const VolumeLook& look) const;
  void march_solid(const GridLayout& layout, const gl::Area& area, const VolumeLook& look) const;

  gl::Program solid_program_{"screen.vert", "solid.frag"};
  gl::Program haze_program_{"screen.vert", "haze.frag"};
  gl::Program slice_program_{"screen.vert", "slice.frag"};
  gl::Object colours_ = make_colour_texture(ColourMap::ember);
  gl::Object field_{gl::Kind::texture};
  gl::Object shape_{gl::Kind::texture};
  gl::Object empty_array_{gl::Kind::vertex_array};
  std::optional<gl::Target> haze_;
  bool is_in_software_;
};

}  // namespace laplace::render
