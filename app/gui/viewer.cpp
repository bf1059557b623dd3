#include "app/gui/viewer.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "app/gui/panel.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

constexpr std::size_t history_length = 180;
constexpr double message_seconds = 6;

// Steadies a figure that changes with every frame, but follows a real change at once.
void smooth(double& shown, double latest) {
  const bool has_jumped = latest > 2 * shown || latest < shown / 2;
  shown = has_jumped ? latest : std::lerp(shown, latest, 0.1);
}

std::string describe_route(const render::HandOver& hand_over) {
  if (hand_over.route() == render::Route::interop) {
    return "CUDA writes the frame into OpenGL's buffer; it never leaves the card.";
  }
  return "No interop: " + hand_over.why_no_interop();
}

}  // namespace

Viewer::Viewer(render::Window& window, const io::Source& source, const ViewerOptions& options)
    : window_(window),
      may_idle_(options.may_idle),
      imgui_(window),
      renderer_(options.allows_interop),
      worker_(source, options.starts_paused, render::Window::wake),
      model_{worker_, options.snapshot_folder} {
  take_update();
  frame_clock_.start();
}

void Viewer::handle_input() {
  for (const char key : window_.take_typed_keys()) {
    if (ImGui::GetIO().WantTextInput) continue;
    for (const KeyBinding& binding : key_bindings()) {
      if (binding.keys.find(key) != std::string_view::npos) binding.act(model_, key);
    }
  }
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantCaptureMouse) return;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    model_.look.camera.orbit(io.MouseDelta.x / io.DisplaySize.y,
                             io.MouseDelta.y / io.DisplaySize.y);
  }
  model_.look.camera.zoom(io.MouseWheel);
}

void Viewer::record_step_time(const Status& before) {
  const Status& now = model_.status;
  Timings& timings = model_.timings;
  if (now.work.amount != before.work.amount || now.work.unit != before.work.unit ||
      now.placement.precision != before.placement.precision) {
    timings.step_seconds_by_kernel.clear();
  }
  if (now.scene.name != before.scene.name) timings.step_history.clear();
  if (!now.step_seconds || now.steps_taken == before.steps_taken) return;
  smooth(timings.step_seconds_by_kernel[std::string(now.placement.kernel.name)], *now.step_seconds);
  timings.step_history.push_back(static_cast<float>(1e3 * *now.step_seconds));
  if (timings.step_history.size() > history_length) {
    timings.step_history.erase(timings.step_history.begin());
  }
}

void Viewer::take_update() {
  if (!worker_.take(update_)) return;
  const Status before = std::exchange(model_.status, update_.status);
  record_step_time(before);
  if (model_.status.scene.name != before.scene.name) model_.look = {};
  if (update_.message) {
    model_.message = update_.message;
    message_clock_.start();
  }
  if (model_.status.loads != before.loads) model_.look.range.reset();

  const WallStopwatch stopwatch;
  renderer_.show(update_.frame);
  smooth(model_.timings.hand_over_seconds, stopwatch.seconds());
  model_.timings.upload = name_of(hand_over().route());
  model_.timings.upload_detail = describe_route(hand_over());
}

void Viewer::draw_legend() {
  if (const auto* grid = std::get_if<GridLayout>(&update_.frame.layout)) {
    auto& range = model_.look.range;
    if (!range || model_.follows_range) range = {grid->low, grid->high};
    range = {std::min(range->low, grid->low), std::max(range->high, grid->high)};
    draw_colour_bar(render::ColourMap::ember, "temperature", range->low, range->high);
    return;
  }
  const auto& bodies = std::get<BodyLayout>(update_.frame.layout);
  const bool by_speed = model_.look.colours_by_speed;
  const double unit = by_speed ? bodies.speed_unit : bodies.potential_unit;
  if (unit != 0)
    draw_colour_bar(render::ColourMap::stars, by_speed ? "speed" : "potential", 0, unit);
}

void Viewer::update_title() {
  const Status& now = model_.status;
  const Placement& placement = now.placement;
  window_.set_title(fmt::format(
      "Laplace: {}, {}, {}{}, {}{}", now.scene.name, describe_size(now.scene),
      placement.kernel.name, placement.device.is_cuda() ? " " + placement.block.text() : "",
      name_of(placement.precision),
      worker_.is_idle() ? fmt::format(", paused at step {}", now.now.step) : ""));
}

void Viewer::draw_frame() {
  since_frame_began_.start();
  ImguiLayer::begin_frame();
  handle_input();
  if (!model_.message) message_clock_.start();
  if (model_.message && !model_.message->is_error && message_clock_.seconds() > message_seconds) {
    model_.message.reset();
  }

  std::unique_lock turn(worker_.turns().display, std::defer_lock);
  if (hand_over().route() == render::Route::interop) turn.lock();
  take_update();
  draw_panel(model_);
  draw_legend();
  draw_messages(model_);

  const WallStopwatch stopwatch;
  const render::Size size = window_.size();
  const float pixels_per_point = ImGui::GetIO().DisplayFramebufferScale.x;
  const int left = std::min(static_cast<int>(panel_width() * pixels_per_point), size.width);
  model_.look.bottom_margin = static_cast<int>(4 * ImGui::GetFontSize() * pixels_per_point);
  renderer_.draw({0, left, {size.width - left, size.height}}, model_.look);
  ImguiLayer::draw();
  render::gl::finish();
  smooth(model_.timings.draw_seconds, stopwatch.seconds());

  update_title();
  const double seconds = frame_clock_.seconds();
  frame_clock_.start();
  smooth(model_.timings.frame_seconds, seconds);
  frame_milliseconds_.push_back(static_cast<float>(1e3 * seconds));
}

void Viewer::present_and_wait() {
  constexpr int frames_to_settle = 4;  // ImGui takes a few to answer a click
  window_.swap();
  // Not every driver waits for the screen. Where the card also computes, it gets at least as long
  // as drawing took.
  const bool shares_card = hand_over().route() == render::Route::interop;
  const auto time_left = [&] {
    return std::max(0.97 * render::Window::refresh_seconds() - since_frame_began_.seconds(),
                    shares_card ? model_.timings.draw_seconds - frame_clock_.seconds() : 0);
  };
  bool had_input = window_.wait_for_input(0);
  while (time_left() > 0) had_input |= window_.wait_for_input(time_left());

  idle_frames_ = may_idle_ && !had_input && worker_.is_idle() ? idle_frames_ + 1 : 0;
  if (idle_frames_ < frames_to_settle) return;
  if (window_.wait_for_input(1)) idle_frames_ = 0;
  frame_clock_.start();
}

}  // namespace laplace::app
