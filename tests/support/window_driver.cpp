#include "tests/support/window_driver.hpp"

#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include "sim/core/text.hpp"
#include "tests/support/drop.hpp"

namespace laplace::test {

Display::Display(const std::string& screen_size) {
  if (const char* given = std::getenv("LAPLACE_TEST_DISPLAY")) {
    name_ = given;
    return;
  }
  Process& server = server_.emplace(
      folder_, "exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 " + screen_size + "x24");
  if (!eventually([&] { return server.out_so_far().ends_with('\n'); })) {
    throw std::runtime_error("Xvfb did not start: " + server.err_so_far());
  }
  name_ = ":" + std::string(trim(server.out_so_far()));
}

Display::~Display() {
  if (!server_) return;
  try {
    server_->signal(SIGTERM);  // lets it remove its socket
    server_->wait();
  } catch (const std::exception& error) {
    ADD_FAILURE() << "Xvfb: " << error.what();
  }
}

WindowDriver::WindowDriver(const Display& display, const Scratch& folder,
                           const std::string& arguments)
    : display_(display),
      folder_(folder),
      program_(folder, display.with("laplace view " + arguments)) {
  if (!eventually([&] { return !(id_ = xdotool("search --name '^Laplace:'")).empty(); })) {
    throw std::runtime_error("no window opened: " + messages());
  }
  // With no window manager, keys go to the window under the pointer.
  xdotool(point_at(300, 20));
}

std::string WindowDriver::xdotool(const std::string& arguments) const {
  return std::string(trim(shell(folder_, display_.with("xdotool " + arguments)).out));
}

// The panel looks at the pointer once a frame, so each move rests for a few.
std::string WindowDriver::point_at(int x, int y) const {
  return "mousemove --window " + id_ + " " + std::to_string(x) + " " + std::to_string(y) +
         " sleep 0.3 ";
}

void WindowDriver::click(int x, int y) const {
  xdotool(point_at(x, y) + "mousedown 1 sleep 0.3 mouseup 1 sleep 0.3");
}

void WindowDriver::enter(const std::string& text) const {
  xdotool("type -- '" + text + "'");
  // Older versions of Dear ImGui miss a key that is down for less than a frame.
  xdotool("sleep 0.3 keydown Return sleep 0.5 keyup Return sleep 0.3");
}

void WindowDriver::drag(int from_x, int from_y, int to_x, int to_y, int button) const {
  const std::string which = std::to_string(button) + " sleep 0.3 ";
  xdotool(point_at(from_x, from_y) + "mousedown " + which + point_at(to_x, to_y) + "mouseup " +
          which);
}

void WindowDriver::drop(const std::filesystem::path& file) const {
  drop_file(display_.name(), std::stoul(id_), file);
}

testing::AssertionResult WindowDriver::says(const std::string& part_of_message) const {
  if (eventually([&] { return messages().find(part_of_message) != std::string::npos; })) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << messages();
}

testing::AssertionResult WindowDriver::shows(const std::string& part_of_title) const {
  if (eventually([&] { return (title() + "$").find(part_of_title) != std::string::npos; })) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the title is '" << title() << "'\n" << messages();
}

Outcome WindowDriver::close() {
  press("Escape");
  return program_.wait();
}

}  // namespace laplace::test
