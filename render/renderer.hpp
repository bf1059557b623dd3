#pragma once

#include "render/body_view.hpp"
#include "render/grid_view.hpp"
#include "render/hand_over.hpp"

namespace laplace::render {

// The one draw path, for the window and for pictures alike. Needs a current context.
class Renderer {
 public:
  explicit Renderer(bool allows_interop) : hand_over_(allows_interop) {}

  // On return the frame's memory may be reused.
  void show(const Frame& frame);
  // Draws the frame that was shown last.
  void draw(const gl::Area& area, const Look& look);

  const HandOver& hand_over() const { return hand_over_; }

 private:
  HandOver hand_over_;
  BodyView body_view_;
  GridView grid_view_;
  std::variant<BodyLayout, GridLayout> layout_;
};

}  // namespace laplace::render
