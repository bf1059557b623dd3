// Where the frames go, and where the input comes from: a desktop, or a browser.
#pragma once

#include <string>
#include <vector>

#include "render/gl/gl.hpp"

namespace laplace::app {

// It has an OpenGL context, current on this thread. Only wake() may be called from another.
class Window {
 public:
  Window() = default;
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  virtual ~Window() = default;

  // What to draw into, and its size in pixels.
  virtual render::gl::Area area() const = 0;
  virtual double refresh_seconds() const = 0;
  virtual void set_title(const std::string& title) = 0;
  virtual void set_fullscreen(bool fills_screen) = 0;
  virtual bool is_fullscreen() const = 0;
  virtual bool is_watched() const { return true; }

  virtual bool should_close() const = 0;
  virtual void close() = 0;
  // Since the last call. A key is the ASCII character that it types, whatever the keyboard's
  // layout, or a name such as "PageDown", "Shift+Tab" or "Ctrl+-".
  virtual std::vector<std::string> take_keys() = 0;
  virtual std::vector<std::string> take_dropped_files() { return {}; }

  // For ImguiLayer: once it has a context, before each of its frames, and before it lets go of it.
  virtual void connect_imgui() {}
  virtual void feed_imgui() = 0;
  virtual void disconnect_imgui() {}

  virtual void present() = 0;
  // Handles events, waiting up to `seconds` for one. Returns whether any came from the user.
  virtual bool wait_for_input(double seconds) = 0;
  virtual void wake() = 0;
};

}  // namespace laplace::app
