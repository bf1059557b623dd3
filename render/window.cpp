#include "render/window.hpp"

#include <algorithm>
#include <utility>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "render/gl.hpp"
#include "sim/core/error.hpp"

namespace laplace::render {
namespace {

std::string last_glfw_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason given";
}

GLFWwindow* create_window(Size size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  GLFWwindow* window = glfwCreateWindow(size.width, size.height, "Laplace", nullptr, nullptr);
  if (window == nullptr) throw RunError("no display with OpenGL 3.3 (" + last_glfw_error() + ")");
  return window;
}

Window& owner_of(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

}  // namespace

Window::Library::Library() {
  if (glfwInit() != GLFW_TRUE) throw RunError("no display (" + last_glfw_error() + ")");
}

Window::Library::~Library() {
  glfwTerminate();
}

Window::Window(Size size) : window_(create_window(size), glfwDestroyWindow) {
  glfwMakeContextCurrent(handle());
  gl::load(glfwGetProcAddress);
  glfwSwapInterval(1);
  listen();
}

Window::~Window() = default;

// Dear ImGui installs its own callbacks later, and passes each event on to these.
void Window::listen() {
  constexpr auto notice = [](GLFWwindow* window, auto...) { owner_of(window).had_input_ = true; };
  glfwSetWindowUserPointer(handle(), this);
  glfwSetCursorPosCallback(handle(), notice);
  glfwSetMouseButtonCallback(handle(), notice);
  glfwSetScrollCallback(handle(), notice);
  glfwSetFramebufferSizeCallback(handle(), notice);
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned character) {
    if (character < 128) owner_of(window).typed_ += static_cast<char>(character);
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int, int action, int) {
    owner_of(window).had_input_ = true;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) glfwSetWindowShouldClose(window, GLFW_TRUE);
  });
}

Size Window::size() const {
  Size size;
  glfwGetFramebufferSize(handle(), &size.width, &size.height);
  return size;
}

Size Window::size_in_points() const {
  Size size;
  glfwGetWindowSize(handle(), &size.width, &size.height);
  return size;
}

double Window::refresh_seconds() {
  // Asking the X server takes milliseconds.
  static const double seconds = [] {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    return 1.0 / std::max(mode != nullptr ? mode->refreshRate : 0, 60);
  }();
  return seconds;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

bool Window::should_close() const {
  return glfwWindowShouldClose(handle()) != 0;
}

std::string Window::take_typed_keys() {
  return std::exchange(typed_, {});
}

void Window::swap() {
  glfwSwapBuffers(handle());
}

bool Window::wait_for_input(double seconds) {
  if (seconds > 0) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  return std::exchange(had_input_, false);
}

void Window::wake() {
  glfwPostEmptyEvent();
}

}  // namespace laplace::render
