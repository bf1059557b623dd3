#include "app/cli/picture_options.hpp"
#include "app/cli/stop_request.hpp"
#include "app/console/failure.hpp"
#include "app/gui/actions.hpp"
#include "app/gui/viewer.hpp"
#include "app/gui/window/browser_window.hpp"
#include "app/gui/window/desktop_window.hpp"
#include "sim/core/registry.hpp"
#include "sim/run/opencl_planning.hpp"
#include "sim/run/own/kernel_files.hpp"

namespace laplace::app {
namespace {

struct Opening {
  io::Source source;
  Machine machine;
  Course course;
};

Opening open_scene(const ViewOptions& options) {
  // First, so that the lessons' own kernel files keep their names.
  Course course = open_course();
  io::Source source = io::open_source(
      options.source.empty() ? std::string(io::default_scene) : options.source, options.overrides);
  add_kernel_file(source.scene);
  // A kernel or a GPU that was asked for by name gets no stand-in, unless a recording speaks for
  // it. A scene's tree has a twin on the CPU.
  const Compute& compute = source.scene.compute;
  const bool is_tree = names_tree(source.scene);
  const bool is_insisted_on =
      std::ranges::count(options.overrides, "compute.kernel", &io::Override::key) > 0;
  const Machine machine{compute.device, compute.threads, true};
  if (options.recorded.empty() &&
      (compute.device || (compute.kernel && (is_insisted_on || !is_tree)))) {
    Scene asked = source.scene;
    if (!compute.device && asks_for_gpu(asked) && machine.opencl_device() != nullptr)
      asked.compute.device = DeviceRequest{Processor::opencl};
    if (asks_for_opencl(asked)) refuse_what_opencl_cannot(asked);
    place(asked.compute, kernels_for(asked), {is_tree ? "cpu-tree" : "cpu-simd"});
  }
  return {source, machine, std::move(course)};
}

Opening open_lecture(const ViewOptions& options) {
  auto [course, machine] = open_lessons(options);
  machine.takes_opencl = true;
  return {course.lessons[course.first].source, machine, course};
}

std::unique_ptr<Window> open_desktop_window(std::optional<render::Size> size) {
  try {
    return std::make_unique<DesktopWindow>(size);
  } catch (const RunError& error) {
    throw NoDisplay(error.what());
  }
}

void choose_first_view(Model& model, const ViewOptions& options, const Opening& opening,
                       const std::optional<Recording>& recording) {
  model.ui_style = {static_cast<float>(options.scale), options.theme == "light"};
  model.lecture.lessons = opening.course.lessons;
  if (recording) model.measurements.use(*recording);
  // Outside the lessons, a race is of this machine unless the user has asked for a recording.
  if (recording && options.recorded.empty()) {
    model.measurements.shows_recording = false;
    model.shows_recording_with_lessons = opening.machine.opencl_device() == nullptr;
    if (!model.shows_recording_with_lessons) model.measurements.fill_gaps_of(opening.machine);
  }
  if (!options.lesson.empty()) {
    const int place = opening.course.first;
    enter_lesson(model, place, options.show.empty() ? 0 : opening.course.lessons[place].own_page);
  }
  if (!options.show.empty()) model.shown_view = find_row(views(), "view", options.show).shown_view;
}

void draw_until_closed(Viewer& viewer, Window& window, std::optional<std::int64_t> frames) try {
  while (true) {
    viewer.draw_frame();
    if (window.should_close() || viewer.frames() == frames) return;
    viewer.present_and_wait();
  }
} catch (const render::gl::ContextLost&) {
  // The simulation often outlives the context, and may hold the user's edits.
  if (!viewer.model().status.replay) save_snapshot(viewer.model());
  throw;
}

Json view_json(Viewer& viewer) {
  const Model& model = viewer.model();
  Json report = frames_json(viewer.frames(), viewer.frame_milliseconds(), model.status,
                            model.stage.hand_over());
  if (const Lesson* lesson = model.lecture.lesson()) report["lesson"] = lesson->name;
  if (model.status.has_stand_in()) report["stands_in_for"] = model.status.subject.kernel.name;
  const std::optional<Recording>& shown = model.measurements.recording();
  if (shown && model.measurements.shows_recording) report["recorded_on"] = shown->device();
  return report;
}

}  // namespace

int view_command(const ViewOptions& options) {
  const auto size = options.size ? std::optional(picture_size(options)) : std::nullopt;
  if (!options.screenshot.empty()) {
    if (lower_case(options.screenshot.extension().string()) != ".png") {
      throw InputError(
          fmt::format("{}: a picture's name must end in .png", options.screenshot.string()));
    }
    io::require_new(options.screenshot, options.overwrite);
  }
  const Opening opening = options.lesson.empty() ? open_scene(options) : open_lecture(options);
  const std::optional<Recording> recording = recording_to_show(options.recorded, opening.machine);

  StopRequest stop(std::nullopt);
  std::optional<web::Server> server;
  if (options.serve.port) server.emplace(options.serve, render::encode_jpeg);
  const std::unique_ptr<Window> window =
      server ? std::make_unique<BrowserWindow>(*server, size,
                                               [&] { return stop.pending().has_value(); })
             : open_desktop_window(size);
  window->set_fullscreen(options.fullscreen);
  Viewer viewer(*window, opening.source,
                {.machine = opening.machine,
                 .allows_interop = options.interop != "off",
                 .starts_paused = options.paused,
                 .may_idle = !options.frames,
                 .save_folder = options.out.empty() ? "out/saved" : options.out});
  Model& model = viewer.model();
  choose_first_view(model, options, opening, recording);

  note(describe(model.status.placement));
  if (model.status.has_stand_in()) {
    note(fmt::format("it stands in for {}: {}", model.status.subject.kernel.name,
                     opening.machine.why_no_cuda()));
  }
  report_hand_over(model.stage.hand_over(), options);
  if (server) {
    stop.catch_signals();
    server->announce();
  }

  draw_until_closed(viewer, *window, options.frames);
  if (!options.screenshot.empty())
    io::write_file(options.screenshot, encode_png(render::capture(window->area())),
                   options.overwrite);
  if (options.json) print(json_text(view_json(viewer)));
  const std::optional<Stop> stopped = stop.pending();
  return stopped ? stopped->exit_status : exit_success;
}

}  // namespace laplace::app
