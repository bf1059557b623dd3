// The window's frame loop: input, the newest frame from the worker, the picture, the panel.
#pragma once

#include <vector>

#include "app/gui/model.hpp"
#include "app/gui/pointer.hpp"

namespace laplace::app {

struct ViewerOptions {
  Machine machine;
  bool allows_interop = true;
  bool starts_paused = false;
  bool may_idle = true;  // whether a paused window stops drawing
  std::filesystem::path save_folder;
};

class Viewer {
 public:
  Viewer(Window& window, const io::Source& source, const ViewerOptions& options);

  // Leaves the frame in the back buffer.
  void draw_frame();
  void present_and_wait();

  Model& model() { return model_; }
  std::int64_t frames() const { return frames_; }
  // Of the latest frames, some eighteen minutes' worth, in no order.
  const std::vector<float>& frame_milliseconds() const { return frame_milliseconds_; }

 private:
  void handle_input();
  void take_update();
  void save_screenshot();
  void count_frame();
  double time_left_for_update();
  std::optional<double> message_seconds_left() const;

  bool may_idle_;
  ImguiLayer imgui_;
  Stage stage_;
  Worker worker_;
  Model model_;
  Pointer pointer_;
  Update update_;
  WallStopwatch since_frame_began_;
  WallStopwatch frame_clock_;
  std::int64_t frames_ = 0;
  std::vector<float> frame_milliseconds_;
  int frames_since_input_ = 0;
  int idle_frames_ = 0;
};

}  // namespace laplace::app
