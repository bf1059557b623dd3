#include "app/gui/window/desktop_window.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include "sim/core/error.hpp"

namespace laplace::app {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

// Wayland measures a window in points, and X11 in pixels whatever the desktop's scale.
float pixels_per_point([[maybe_unused]] GLFWmonitor* monitor) {
  float scale = 1;
#ifdef GLFW_PLATFORM_WAYLAND
  if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND)
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
#endif
  return std::max(scale, 1.0F);
}

// As much of a larger screen as the usual size takes of 1920 by 1080. The text grows with it.
render::Size size_for_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) return render::usual_size;
  const double growth = std::max(
      1.0, std::min(mode->width / 1920.0, mode->height / 1080.0) / pixels_per_point(monitor));
  return {static_cast<int>(growth * render::usual_size.width),
          static_cast<int>(growth * render::usual_size.height)};
}

GLFWwindow* create_window(render::Size size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 24);
  // A projector keeps its picture while the lecturer uses another window.
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  // Not every driver can report a reset.
  for (const int robustness : {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS}) {
    glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, robustness);
    if (GLFWwindow* window = glfwCreateWindow(size.width, size.height, "Laplace", nullptr, nullptr))
      return window;
  }
  throw RunError("no display with OpenGL 3.3 (" + last_glfw_error() + ")");
}

std::string name_of_key(int key, int scancode, int modifiers) {
  constexpr auto names =
      std::to_array<std::pair<int, const char*>>({{GLFW_KEY_ESCAPE, "Escape"},
                                                  {GLFW_KEY_PAGE_UP, "PageUp"},
                                                  {GLFW_KEY_PAGE_DOWN, "PageDown"},
                                                  {GLFW_KEY_LEFT, "Left"},
                                                  {GLFW_KEY_RIGHT, "Right"},
                                                  {GLFW_KEY_UP, "Up"},
                                                  {GLFW_KEY_DOWN, "Down"},
                                                  {GLFW_KEY_HOME, "Home"},
                                                  {GLFW_KEY_F1, "F1"},
                                                  {GLFW_KEY_F5, "F5"},
                                                  {GLFW_KEY_F11, "F11"},
                                                  {GLFW_KEY_F12, "F12"}});
  if ((modifiers & GLFW_MOD_ALT) != 0) return {};
  if ((modifiers & GLFW_MOD_CONTROL) != 0) {
    const char* character = glfwGetKeyName(key, scancode);
    return character != nullptr ? std::string("Ctrl+") + character : "";
  }
  if (key == GLFW_KEY_TAB) return (modifiers & GLFW_MOD_SHIFT) != 0 ? "Shift+Tab" : "Tab";
  const auto* named = std::ranges::find(names, key, &std::pair<int, const char*>::first);
  return named != names.end() ? named->second : "";
}

GLFWmonitor* monitor_at(int x, int y) {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0;
    int top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    if (mode != nullptr && x >= left && x < left + mode->width && y >= top &&
        y < top + mode->height) {
      return monitor;
    }
  }
  return glfwGetPrimaryMonitor();
}

DesktopWindow& owner_of(GLFWwindow* window) {
  return *static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window));
}

}  // namespace

DesktopWindow::Library::Library() {
  if (glfwInit() != GLFW_TRUE) throw RunError("no display (" + last_glfw_error() + ")");
}

DesktopWindow::Library::~Library() {
  glfwTerminate();
}

DesktopWindow::DesktopWindow(std::optional<render::Size> size)
    : window_(create_window(size ? *size : size_for_screen()), glfwDestroyWindow) {
  glfwMakeContextCurrent(handle());
  render::gl::load_functions(glfwGetProcAddress);
  glfwSwapInterval(1);
  listen();
}

// Dear ImGui installs its own callbacks later, and passes each event on to these.
void DesktopWindow::listen() {
  constexpr auto notice = [](GLFWwindow* window, auto...) { owner_of(window).had_input_ = true; };
  glfwSetWindowUserPointer(handle(), this);
  glfwSetCursorPosCallback(handle(), notice);
  glfwSetMouseButtonCallback(handle(), notice);
  glfwSetScrollCallback(handle(), notice);
  glfwSetFramebufferSizeCallback(handle(), notice);
  glfwSetCursorEnterCallback(handle(), notice);
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned character) {
    if (character < 128 && !owner_of(window).is_repeating_)
      owner_of(window).keys_.emplace_back(1, static_cast<char>(character));
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action,
                                  int modifiers) {
    owner_of(window).had_input_ = true;
    // A key's character comes after its event.
    const bool may_repeat = key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT || key == GLFW_KEY_PERIOD;
    owner_of(window).is_repeating_ = action == GLFW_REPEAT && !may_repeat;
    if (action == GLFW_RELEASE || owner_of(window).is_repeating_) return;
    std::string name = name_of_key(key, scancode, modifiers);
    if (!name.empty()) owner_of(window).keys_.push_back(std::move(name));
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** files) {
    owner_of(window).had_input_ = true;
    owner_of(window).dropped_files_.assign(files, files + count);
  });
}

void DesktopWindow::resize(render::Size points) {
  glfwSetWindowSize(handle(), points.width, points.height);
}

void DesktopWindow::set_fullscreen(bool fills_screen) {
  if (fills_screen == is_fullscreen()) return;
  if (const auto place = std::exchange(windowed_, std::nullopt)) {
    glfwSetWindowMonitor(handle(), nullptr, place->x, place->y, place->size.width,
                         place->size.height, 0);
    return;
  }
  Place place;
  glfwGetWindowSize(handle(), &place.size.width, &place.size.height);
  glfwGetWindowPos(handle(), &place.x, &place.y);
  GLFWmonitor* monitor =
      monitor_at(place.x + place.size.width / 2, place.y + place.size.height / 2);
  const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
  if (mode == nullptr) throw RunError("there is no screen to fill: " + last_glfw_error());
  glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
  glfwSwapInterval(1);
  windowed_ = place;
}

render::gl::Area DesktopWindow::area() const {
  render::Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  return {.size = size};
}

double DesktopWindow::refresh_seconds() const {
  // Asking the X server takes milliseconds.
  static const double seconds = [] {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    return 1.0 / std::max(mode != nullptr ? mode->refreshRate : 0, 60);
  }();
  return seconds;
}

void DesktopWindow::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

bool DesktopWindow::should_close() const {
  return glfwWindowShouldClose(handle()) != 0;
}

void DesktopWindow::close() {
  glfwSetWindowShouldClose(handle(), GLFW_TRUE);
}

std::vector<std::string> DesktopWindow::take_keys() {
  return std::exchange(keys_, {});
}

std::vector<std::string> DesktopWindow::take_dropped_files() {
  return std::exchange(dropped_files_, {});
}

void DesktopWindow::connect_imgui() {
  if (!ImGui_ImplGlfw_InitForOpenGL(handle(), true))
    throw RunError("cannot connect the panel to the window");
}

void DesktopWindow::feed_imgui() {
  ImGui_ImplGlfw_NewFrame();
}

void DesktopWindow::disconnect_imgui() {
  ImGui_ImplGlfw_Shutdown();
}

void DesktopWindow::present() {
  glfwSwapBuffers(handle());
}

bool DesktopWindow::wait_for_input(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(had_input_, false);
}

void DesktopWindow::wake() {
  glfwPostEmptyEvent();
}

}  // namespace laplace::app
