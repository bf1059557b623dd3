#pragma once

#include "render/window.hpp"

namespace laplace::app {

// Owns Dear ImGui's context, backends, font and style.
class ImguiLayer {
 public:
  explicit ImguiLayer(render::Window& window);
  ImguiLayer(const ImguiLayer&) = delete;
  ImguiLayer& operator=(const ImguiLayer&) = delete;
  ~ImguiLayer();

  static void begin_frame();
  static void draw();
};

}  // namespace laplace::app
