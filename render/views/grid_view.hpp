#pragma once

#include <vector>

#include "render/gl/gl.hpp"
#include "render/views/look.hpp"
#include "sim/device/frame.hpp"

namespace laplace::render {

// The owners of a region's cells, one texel for each or for a square of them.
struct OwnerPatch {
  Region region;
  Size size;
  std::vector<glm::vec2> blocks_and_warps;
};

// A temperature field.
class GridView {
 public:
  void load(gl::Name texels, const GridLayout& layout) {
    field_.load(texels, {layout.width, layout.height});
  }
  void load_owners(const OwnerPatch& patch);
  void load_shape(const ShapeMap& map);
  void draw(const GridLayout& layout, const gl::Area& area, const GridLook& look) const;

 private:
  // Two programs, since a software renderer pays for branches that no pixel takes.
  gl::Program plain_{"screen.vert", "grid.frag"};
  gl::Program annotated_{"screen.vert", "grid_annotated.frag"};
  gl::Object colours_ = make_colour_texture(ColourMap::ember);
  gl::FloatTexture field_;
  gl::Object owners_ = gl::make_texture();
  Region owned_;
  gl::Object shape_ = gl::make_texture();
  gl::Object empty_array_{gl::Kind::vertex_array};
};

}  // namespace laplace::render
