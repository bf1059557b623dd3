#pragma once

#include "render/gl.hpp"
#include "render/look.hpp"
#include "sim/core/frame.hpp"

namespace laplace::render {

// A temperature field, in its true proportions.
class GridView {
 public:
  // Copies from the buffer to a texture, within OpenGL.
  void load(gl::Name texels, const GridLayout& layout);
  void draw(const GridLayout& layout, const gl::Area& area, const Look& look) const;

 private:
  gl::Program program_{"screen.vert", "grid.frag"};
  gl::Object colours_ = make_colour_texture(ColourMap::ember);
  gl::Object field_ = gl::make_texture();
  gl::Object empty_array_{gl::Kind::vertex_array};
  Size field_size_;
};

}  // namespace laplace::render
