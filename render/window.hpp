#pragma once

#include <memory>
#include <string>

#include "render/size.hpp"

struct GLFWwindow;

namespace laplace::render {

// The one GLFW window, with its context current. Only wake() may be called from another thread.
class Window {
 public:
  // Throws RunError if there is no display, or it has no OpenGL 3.3.
  explicit Window(Size size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return window_.get(); }
  Size size() const;  // in pixels
  Size size_in_points() const;
  static double refresh_seconds();
  void set_title(const std::string& title);

  // After Escape or the close button.
  bool should_close() const;
  // The ASCII characters typed since the last call, whatever the keyboard's layout.
  std::string take_typed_keys();

  void swap();
  // Handles events, waiting up to `seconds` for one. Returns whether any came from the user.
  bool wait_for_input(double seconds);
  static void wake();

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };
  void listen();

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string title_;
  std::string typed_;
  bool had_input_ = false;
};

}  // namespace laplace::render
