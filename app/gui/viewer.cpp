#include "app/gui/viewer.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/kernel_files.hpp"
#include "app/gui/screen.hpp"
#include "render/gl/capture.hpp"
#include "sim/core/messages.hpp"
#include "sim/io/files.hpp"
#include "sim/run/live/saving.hpp"

namespace laplace::app {

Viewer::Viewer(Window& window, const io::Source& source, const ViewerOptions& options)
    : may_idle_(options.may_idle),
      imgui_(window),
      stage_(options.allows_interop),
      worker_(source, options.machine, options.starts_paused, [&window] { window.wake(); }),
      model_{&window, worker_, stage_, options.save_folder} {
  take_update();
  frame_clock_.start();
}

void Viewer::handle_input() {
  for (const std::string& key : model_.window->take_keys()) press_key(model_, key);
  const std::vector<std::string> dropped = model_.window->take_dropped_files();
  if (dropped.size() == 1) open_by_name(model_, dropped.front());
  if (dropped.size() > 1)
    model_.say({"drop one file at a time, or a run's whole folder to replay it", true});
}

void Viewer::take_update() {
  if (!worker_.take(update_)) return;
  model_.history.note_update(model_.status, update_.status);
  model_.status = update_.status;
  follow_kernel_files(model_);
  if (update_.message) model_.say(*update_.message);
  undo_failed_opening(model_);

  const WallStopwatch stopwatch;
  // A frame that OpenGL has no room for leaves the panel there, to choose a smaller size with.
  attempt(model_, [&] { stage_.show(model_.status, update_.frames); });
  if (!stage_.has_frame()) worker_.set_paused(true);
  smooth(model_.history.hand_over_seconds, stopwatch.seconds());
  model_.history.profile.add(Activity::hand_over,
                             fmt::format("Hand-over: {}", name_of(stage_.hand_over().route())),
                             stopwatch.seconds());
}

std::optional<double> Viewer::message_seconds_left() const {
  if (!model_.message) return std::nullopt;
  return (model_.message->is_error ? 20 : 6) - model_.since_message.seconds();
}

void Viewer::save_screenshot() {
  attempt(model_, [&] {
    const std::filesystem::path file = unused_name(model_.save_folder, model_.status, ".png");
    io::write_file(file, encode_png(render::capture(model_.window->area())), false);
    note("saved " + file.string());
    model_.say({"saved " + file.string()});
  });
}

void Viewer::count_frame() {
  constexpr std::int64_t remembered = 1 << 16;
  const double seconds = frame_clock_.seconds();
  frame_clock_.start();
  smooth(model_.history.frame_seconds, seconds);
  if (frames_ < remembered) frame_milliseconds_.emplace_back();
  frame_milliseconds_[frames_++ % remembered] = static_cast<float>(1e3 * seconds);
}

void Viewer::draw_frame() {
  since_frame_began_.start();
  handle_input();
  if (message_seconds_left().value_or(1) <= 0) model_.message.reset();
  // The last screenshot's notice does not belong in the next.
  if (model_.wants_screenshot && model_.message && !model_.message->is_error)
    model_.message.reset();

  std::unique_lock turn(worker_.turns().display, std::defer_lock);
  if (stage_.hand_over().route() == render::Route::interop) turn.lock();
  take_update();
  finish_opening_file(model_);
  const bool takes_screenshot = std::exchange(model_.wants_screenshot, false);
  imgui_.compose(style_of_screen(model_), [&] {
    compose_screen(model_);
    pointer_.follow(model_);
  });
  model_.measurements.keep_measuring(worker_);

  const WallStopwatch stopwatch;
  Profile& profile = model_.history.profile;
  if (!stage_.box().is_empty()) {
    profile.time(Activity::drawing, "Drawing the picture", [&] {
      stage_.draw(model_.window->area().framebuffer);
      render::gl::finish();
    });
  }
  profile.time(Activity::drawing, "Drawing the text and charts", [&] {
    model_.window->area().select();
    ImguiLayer::draw();
    render::gl::finish();
  });
  smooth(model_.history.draw_seconds, stopwatch.seconds());
  if (takes_screenshot) save_screenshot();

  model_.window->set_title(window_title(model_));
  count_frame();
}

// Drawing the old state again would take the GPU from a step that is nearly done.
double Viewer::time_left_for_update() {
  constexpr double longest_frame = 0.05;
  const double both = model_.history.draw_seconds + model_.status.step_seconds.value_or(INFINITY);
  const bool is_near = both < 0.8 * longest_frame && !worker_.is_paused() && !worker_.has_update();
  return is_near ? longest_frame - since_frame_began_.seconds() : 0;
}

void Viewer::present_and_wait() {
  constexpr int frames_to_settle = 4;  // ImGui takes a few to answer a click
  Window& window = *model_.window;
  window.present();
  // The simulation waits for its audience, since the worker stays only one frame ahead.
  while (may_idle_ && !window.is_watched() && !window.should_close()) {
    window.wait_for_input(1);
    frames_since_input_ = 0;
    frame_clock_.start();
  }
  // Not every driver waits for the screen. Where the GPU also computes, it gets at least as long
  // as drawing took.
  const bool shares_gpu = stage_.hand_over().route() == render::Route::interop;
  const auto time_left = [&] {
    const double to_refresh = 0.97 * window.refresh_seconds() - since_frame_began_.seconds();
    if (!shares_gpu) return to_refresh;
    return std::max(
        {to_refresh, model_.history.draw_seconds - frame_clock_.seconds(), time_left_for_update()});
  };
  bool had_input = window.wait_for_input(0);
  while (time_left() > 0) had_input |= window.wait_for_input(time_left());
  frames_since_input_ = had_input ? 0 : std::min(frames_since_input_ + 1, frames_to_settle);
  idle_frames_ = may_idle_ && worker_.is_idle() ? std::min(idle_frames_ + 1, frames_to_settle) : 0;
  if (frames_since_input_ < frames_to_settle) return;

  // Drawing would take time from what is being measured. The worker's next update ends either wait.
  double rest = 0;
  if (model_.measurements.is_waiting()) rest = 0.5;
  if (idle_frames_ == frames_to_settle) rest = message_seconds_left().value_or(3600);
  if (rest <= 0) return;
  if (window.wait_for_input(rest)) frames_since_input_ = 0;
  frame_clock_.start();
}

}  // namespace laplace::app
