// The window's frame loop: input, the newest frame from the worker, the picture, the panel.
#pragma once

#include <vector>

#include "app/gui/imgui_layer.hpp"
#include "app/gui/model.hpp"
#include "render/renderer.hpp"
#include "render/window.hpp"

namespace laplace::app {

struct ViewerOptions {
  bool allows_interop = true;
  bool starts_paused = false;
  bool may_idle = true;  // whether a paused window stops drawing
  std::filesystem::path snapshot_folder;
};

class Viewer {
 public:
  Viewer(render::Window& window, const io::Source& source, const ViewerOptions& options);

  // Leaves the frame in the back buffer.
  void draw_frame();
  void present_and_wait();

  const Status& status() const { return model_.status; }
  const render::HandOver& hand_over() const { return renderer_.hand_over(); }
  const std::vector<float>& frame_milliseconds() const { return frame_milliseconds_; }

 private:
  void handle_input();
  void take_update();
  void record_step_time(const Status& before);
  void draw_legend();
  void update_title();

  render::Window& window_;
  bool may_idle_;
  ImguiLayer imgui_;
  render::Renderer renderer_;
  Worker worker_;
  Model model_;
  Update update_;
  WallStopwatch since_frame_began_;
  WallStopwatch frame_clock_;
  WallStopwatch message_clock_;
  std::vector<float> frame_milliseconds_;
  int idle_frames_ = 0;
};

}  // namespace laplace::app
