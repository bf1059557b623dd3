#include "render/renderer.hpp"

#include <glad/gl.h>

namespace laplace::render {

void Renderer::show(const Frame& frame) {
  hand_over_.upload(frame);
  layout_ = frame.layout;
  if (const auto* grid = std::get_if<GridLayout>(&layout_)) {
    grid_view_.load(hand_over_.buffer(), *grid);
  }
  gl::finish();
}

void Renderer::draw(const gl::Area& area, const Look& look) {
  if (area.size.width <= 0 || area.size.height <= 0) return;
  if (const auto* grid = std::get_if<GridLayout>(&layout_)) {
    grid_view_.draw(*grid, area, look);
  } else {
    body_view_.draw(hand_over_.buffer(), std::get<BodyLayout>(layout_).count, area, look);
  }
  glActiveTexture(GL_TEXTURE0);
  gl::finish();
}

}  // namespace laplace::render
