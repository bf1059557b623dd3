// Where the time goes.
#include <fmt/format.h>

#include "app/gui/panel/panel.hpp"
#include "sim/core/text.hpp"

namespace laplace::app {
namespace {

std::string describe_route(const render::HandOver& hand_over) {
  if (hand_over.route() == render::Route::interop) {
    return "CUDA writes the frame into OpenGL's buffer; it never leaves the GPU.";
  }
  return "No interop: " + hand_over.why_no_interop();
}

}  // namespace

void draw_speed_section(const Model& model) {
  const Status& status = model.status;
  const History& history = model.history;
  const auto seconds = history.step_seconds(status.placement.kernel);

  show_row("Kernel time", seconds ? format_duration(*seconds) + " a step" : "no step yet");
  show_tooltip(status.placement.device.is_cpu()
                   ? "Wall time of the steps alone."
                   : fmt::format("From {} events. Copies, drawing and files are not in it.",
                                 status.placement.device.is_cuda() ? "CUDA" : "OpenCL"));
  const bool is_tree = status.placement.kernel.is_tree;
  const Work work = is_tree ? Work{1.0 * status.scene.gravity()->n, "bodies"} : status.work;
  // The work in a step of many individual ones varies.
  if (!status.is_gravity() || !status.scene.gravity()->integrator->has_individual_steps)
    show_row("Rate", seconds ? format_rate(work.amount / *seconds, work.unit) : "-");
  if (is_tree)
    show_tooltip("A tree skips most pairs, so its rate counts the bodies that it moves.");
  show_row("Hand-over", fmt::format("{}, upload: {}", format_duration(history.hand_over_seconds),
                                    name_of(model.stage.hand_over().route())));
  show_tooltip(describe_route(model.stage.hand_over()));
  std::string drawing = format_duration(history.draw_seconds);
  if (!model.worker.is_paused() && history.frame_seconds > 0) {
    drawing += fmt::format(", {:.0f} frames/s", 1 / history.frame_seconds);
  }
  show_row("Drawing", drawing);
  if (height_left() < 2.7F * em()) return;
  const Box box = take_box(std::min(height_left(), 9 * em()));
  draw_plot(
      box, {{history.step_milliseconds, palette().accent}}, Scale::from_zero,
      fitted("ms a step on " + status.placement.device.name, box.width() - em(), Face::small));
}

}  // namespace laplace::app
