#pragma once

#include <functional>

#include "app/gui/window/window.hpp"

namespace laplace::app {

struct UiStyle {
  float scale = 1;  // the user's, on top of what suits the window's size
  bool is_light = false;

  bool operator==(const UiStyle&) const = default;
};

// With no panel beside the stage, its lettering can be a little larger than the window's.
inline constexpr float scale_without_panel = 1.15F;

// Owns Dear ImGui's context and backends, and keeps its fonts sharp at the present size.
class ImguiLayer {
 public:
  explicit ImguiLayer(Window& window);
  // With no window and no input, for pictures of this size.
  explicit ImguiLayer(render::Size size);
  ImguiLayer(const ImguiLayer&) = delete;
  ImguiLayer& operator=(const ImguiLayer&) = delete;
  ~ImguiLayer();

  void begin_frame(UiStyle ui_style);
  // Begins a frame and fills it. If it turns out to need new letters, that is done once more.
  void compose(UiStyle ui_style, const std::function<void()>& fill);
  // Into the framebuffer that is bound.
  static void draw();

 private:
  Window* window_ = nullptr;
  float em_ = 0;
  float pixels_per_point_ = 1;
};

}  // namespace laplace::app
