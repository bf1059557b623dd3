// Draws under EGL, with no display, for the pages of a web::Server.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "app/gui/window/window.hpp"
#include "app/web/server.hpp"
#include "render/gl/egl_context.hpp"
#include "sim/core/stopwatch.hpp"

namespace laplace::app {

class BrowserWindow final : public Window {
 public:
  // With no size given, it takes that of the last controlling page to tell one. Throws RunError if
  // there is no OpenGL.
  BrowserWindow(web::Server& server, std::optional<render::Size> size,
                std::function<bool()> should_stop);

  render::gl::Area area() const override { return target_.area(); }
  // That of a desktop, so that a simulation plays at the same pace.
  double refresh_seconds() const override { return 1.0 / 60; }
  void set_title(const std::string& title) override { server_.report({{"title", title}}); }
  void set_fullscreen(bool fills_screen) override;
  bool is_fullscreen() const override { return is_fullscreen_; }
  bool is_watched() const override { return server_.is_watched(); }

  bool should_close() const override { return should_stop_(); }
  // A page cannot end the program: a key pressed once too often would cost a job its GPU.
  void close() override {}
  std::vector<std::string> take_keys() override { return std::exchange(keys_, {}); }

  void feed_imgui() override;

  void present() override;
  bool wait_for_input(double seconds) override;
  void wake() override { server_.wake(); }

 private:
  // Each returns whether the frame has room for more input.
  bool take(const web::PointerInput& pointer);
  bool take(const web::KeyInput& key);
  bool take(const web::TextInput& text);
  bool take(const web::SizeInput& size);
  bool take(const web::FullscreenInput& fullscreen);

  web::Server& server_;
  std::function<bool()> should_stop_;
  bool has_fixed_size_;
  render::EglContext context_;
  render::gl::Target target_;
  float pixels_per_point_ = 1;
  bool is_fullscreen_ = false;

  std::deque<web::Input> inputs_;
  std::vector<std::string> keys_;
  web::PointerInput pointer_;  // as Dear ImGui is to see it in the next frame
  web::KeyInput key_;          // likewise; it is down for that one frame
  std::string typed_;
  bool has_room_ = true;  // for more input in that frame
  WallStopwatch since_fed_;
};

}  // namespace laplace::app
