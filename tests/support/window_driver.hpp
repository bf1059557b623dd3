#pragma once

#include <optional>
#include <string>

#include "tests/support/cli.hpp"

namespace laplace::test {

// A private Xvfb, or the display in LAPLACE_TEST_DISPLAY, as on a GPU host.
class Display {
 public:
  explicit Display(const std::string& screen_size);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  const std::string& name() const { return name_; }
  // A command for sh that has this display.
  std::string with(const std::string& command) const {
    return "DISPLAY=" + name_ + " exec " + command;
  }

 private:
  Scratch folder_;
  std::optional<Process> server_;
  std::string name_;
};

// Opens `laplace view` and works it through xdotool. The window's title tells its state.
class WindowDriver {
 public:
  WindowDriver(const Display& display, const Scratch& folder, const std::string& arguments);

  void press(const std::string& key) const { xdotool("key " + key); }
  // Into the text box that was clicked.
  void enter(const std::string& text) const;
  void click(int x, int y) const;
  void drag(int from_x, int from_y, int to_x, int to_y, int button = 1) const;
  void drop(const std::filesystem::path& file) const;
  std::string title() const { return xdotool("getwindowname " + id_); }
  testing::AssertionResult shows(const std::string& part_of_title) const;
  testing::AssertionResult says(const std::string& part_of_message) const;
  std::string messages() const { return program_.err_so_far(); }
  Outcome close();

 private:
  std::string xdotool(const std::string& arguments) const;
  std::string point_at(int x, int y) const;

  const Display& display_;
  const Scratch& folder_;
  Process program_;
  std::string id_;
};

// Tests of the real window, at 1280 by 720. In what shows() is given, "$" marks the end of the
// title.
class InWindow : public Cli {
 protected:
  static constexpr int right_of_panel = 390;

  WindowDriver open(const std::string& arguments) const { return {display, folder, arguments}; }

  Display display{"1280x720"};
};

}  // namespace laplace::test
