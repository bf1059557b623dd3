#include "render/grid_view.hpp"

#include <algorithm>

#include <glad/gl.h>

namespace laplace::render {

void GridView::load(gl::Name texels, const GridLayout& layout) {
  constexpr int coarse = 128;
  const Size size{layout.width, layout.height};
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, texels);
  glBindTexture(GL_TEXTURE_2D, field_.name());
  if (size == field_size_) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RED, GL_FLOAT, nullptr);
  } else {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, size.width, size.height, 0, GL_RED, GL_FLOAT, nullptr);
    // A coarse grid shows its cells.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    std::max(size.width, size.height) <= coarse ? GL_NEAREST : GL_LINEAR);
    field_size_ = size;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void GridView::draw(const GridLayout& layout, const gl::Area& area, const Look& look) const {
  area.select();
  glClearColor(0.02F, 0.024F, 0.04F, 1);
  glClear(GL_COLOR_BUFFER_BIT);

  const int margin = area.size.height / 40;
  const int bottom = std::max(margin, look.bottom_margin);
  const double room_x = std::max(area.size.width - 2 * margin, 1);
  const double room_y = std::max(area.size.height - margin - bottom, 1);
  // A sliver of a grid is still drawn wide enough to see.
  const double aspect = std::clamp(layout.aspect, 1.0 / 40, 40.0);
  const double width = std::min(room_x, room_y * aspect);
  const double height = width / aspect;
  glViewport(area.left + margin + static_cast<int>((room_x - width) / 2),
             bottom + static_cast<int>((room_y - height) / 2), static_cast<int>(width),
             static_cast<int>(height));

  const ValueRange range = look.range.value_or(ValueRange{layout.low, layout.high});
  const double span = range.high - range.low;
  program_.use();
  program_.bind("field", 0, field_);
  program_.bind("colours", 1, colours_);
  glUniform1f(program_.uniform("gain"),
              span > 0 ? static_cast<float>((layout.high - layout.low) / span) : 0);
  glUniform1f(program_.uniform("offset"),
              span > 0 ? static_cast<float>((layout.low - range.low) / span) : 0.5F);
  fill_viewport(empty_array_);
}

}  // namespace laplace::render
