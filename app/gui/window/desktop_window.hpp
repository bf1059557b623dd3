#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/window/window.hpp"

struct GLFWwindow;

namespace laplace::app {

// The one GLFW window.
class DesktopWindow final : public Window {
 public:
  // Throws RunError if there is no display, or it has no OpenGL 3.3. With no size given, it takes
  // one that suits the screen.
  explicit DesktopWindow(std::optional<render::Size> size);

  render::gl::Area area() const override;
  double refresh_seconds() const override;
  void set_title(const std::string& title) override;
  void resize(render::Size points);
  // On the screen that the window is on.
  void set_fullscreen(bool fills_screen) override;
  bool is_fullscreen() const override { return windowed_.has_value(); }

  // After the close button, or close().
  bool should_close() const override;
  void close() override;
  std::vector<std::string> take_keys() override;
  std::vector<std::string> take_dropped_files() override;

  void connect_imgui() override;
  void feed_imgui() override;
  void disconnect_imgui() override;

  void present() override;
  bool wait_for_input(double seconds) override;
  void wake() override;

 private:
  struct Library {
    Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library();
  };
  struct Place {
    int x = 0;
    int y = 0;
    render::Size size;
  };
  GLFWwindow* handle() const { return window_.get(); }
  void listen();

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string title_;
  std::vector<std::string> keys_;
  std::vector<std::string> dropped_files_;
  std::optional<Place> windowed_;  // to go back to
  bool had_input_ = false;
  bool is_repeating_ = false;
};

}  // namespace laplace::app
