#include "app/cli/picture_options.hpp"
#include "app/cli/stop_request.hpp"
#include "app/console/failure.hpp"
#include "app/console/terminal.hpp"
#include "app/film/frame_writer.hpp"
#include "app/gui/kit/imgui_layer.hpp"
#include "app/gui/stage/stage.hpp"
#include "render/gl/egl_context.hpp"
#include "sim/run/live/session.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

constexpr std::int64_t most_frames = 1'000'000;

// A run has a frame for each snapshot. A scene has its start, and one for each frame's steps.
std::int64_t count_frames(const RenderOptions& options, const Session& session,
                          bool keeps_every_frame) {
  constexpr std::int64_t without_end = 300;
  const Status& status = session.status();
  std::int64_t frames =
      options.frames.value_or(keeps_every_frame || status.map ? most_frames + 1 : 1);
  if (status.replay) return std::min<std::int64_t>(frames, status.replay->count);
  if (const auto left = session.frames_to_end()) {
    frames = std::min(frames, 1 + *left);
  } else if (!options.frames) {
    frames = std::min(frames, without_end);
  }
  if (frames <= most_frames) return frames;
  throw InputError(
      "that would be more than a million frames: set --frames, or view.steps_per_frame");
}

void move_on(Session& session, std::int64_t frame) {
  const Status& status = session.status();
  if (status.replay) {
    session.seek(static_cast<int>(frame));
    return;
  }
  session.advance(session.next_frame());
}

// The stage, drawn into a picture of its own.
class Studio {
 public:
  Studio(render::Size size, const RenderOptions& options)
      : target_(size, render::gl::Pixels::picture),
        imgui_(size),
        stage_(options.interop != "off"),
        style_{scale_without_panel, options.theme == "light"} {}

  // For every frame, shot or not, since the colours span all that has been seen.
  void follow(Session& session) {
    stopwatch_.start();
    session.draw(frames_);
    stage_.show(session.status(), frames_);
  }

  render::Picture shoot(const Status& status) {
    std::string detail = status.size_text();
    if (!status.map) detail += fmt::format("  ·  t = {:#.4g}", status.now.time);
    imgui_.compose(style_, [&] {
      const ImVec2 size = ImGui::GetIO().DisplaySize;
      stage_.compose({0, 0, size.x, size.y}, status, status.launch, detail);
    });
    stage_.draw(target_.area().framebuffer);
    target_.area().select();
    ImguiLayer::draw();
    render::gl::finish();
    milliseconds_.push_back(static_cast<float>(1e3 * stopwatch_.seconds()));
    return render::capture(target_.area());
  }

  const render::HandOver& hand_over() const { return stage_.hand_over(); }
  const std::vector<float>& milliseconds() const { return milliseconds_; }

 private:
  render::EglContext context_;
  render::gl::Target target_;
  ImguiLayer imgui_;
  Stage stage_;
  UiStyle style_;
  Frames frames_;
  WallStopwatch stopwatch_;
  std::vector<float> milliseconds_;
};

}  // namespace

int render_command(const RenderOptions& options) {
  if (!options.lesson.empty()) return render_lesson_command(options);
  if (options.source.empty()) throw InputError("SOURCE is required, or else --lesson");
  const render::Size size = picture_size(options);
  FrameWriter writer(options.out, options.overwrite);
  io::Source source = io::open_source(options.source, options.overrides);
  // One picture of a run is of its end.
  if (!writer.keeps_every_frame() && !options.frames) source.run_folder.clear();

  GpuTurns turns;
  const std::atomic<bool> never = false;
  Session session(turns, never, {});
  session.open(source);
  note(describe(session.status().placement));
  const std::int64_t frames = count_frames(options, session, writer.keeps_every_frame());
  for (std::int64_t frame = 0; frame < frames; ++frame)
    io::refuse_to_replace_input(source, writer.name_of_frame(frame));
  writer.begin(frames, size, options.fps);
  Studio studio(size, options);
  session.measure();

  StopRequest stop(std::nullopt);
  stop.catch_signals();
  Progress progress({}, {frames - 1}, "frame");
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    if (frame > 0) move_on(session, frame);
    if (const auto reason = stop.pending()) {
      note(
          fmt::format("stopped by {} before {} was complete", reason->cause, options.out.string()));
      return reason->exit_status;
    }
    studio.follow(session);
    if (frame == 0) report_hand_over(studio.hand_over(), options);
    if (writer.keeps_every_frame() || frame == frames - 1)
      writer.add(frame, studio.shoot(session.status()));
    progress.update({frame, session.status().now.time});
  }
  writer.finish();
  if (const auto& warning = session.status().warning) warn(*warning);
  note("wrote " + options.out.string());
  if (options.json)
    print(json_text(
        frames_json(frames, studio.milliseconds(), session.status(), studio.hand_over())));
  return exit_success;
}

}  // namespace laplace::app
