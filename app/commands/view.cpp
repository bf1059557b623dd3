#include <algorithm>

#include "app/commands/picture_options.hpp"
#include "app/exit_status.hpp"
#include "app/gui/viewer.hpp"
#include "app/report.hpp"

namespace laplace::app {
namespace {

double percentile(std::vector<float> values, double share) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

Json summary(const Viewer& viewer) {
  const Status& status = viewer.status();
  Json report{{"frames", viewer.frame_milliseconds().size()},
              {"frame_ms_median", percentile(viewer.frame_milliseconds(), 0.5)},
              {"frame_ms_p99", percentile(viewer.frame_milliseconds(), 0.99)},
              {"steps", status.steps_taken},
              {"upload", name_of(viewer.hand_over().route())},
              {"scene", status.scene.name},
              {"step", status.now.step},
              {"time", status.now.time}};
  report.update(placement_json(status.placement));
  return report;
}

render::Window open_window(render::Size size) {
  try {
    return render::Window(size);
  } catch (const RunError& error) {
    throw NoDisplay(error.what());
  }
}

}  // namespace

int view_command(const ViewOptions& options) {
  const render::Size size = picture_size(options);
  if (!options.screenshot.empty()) require_new_png(options.screenshot, options.overwrite);
  const io::Source source = io::open_source(
      options.source.empty() ? std::string(io::default_scene) : options.source, options.overrides);

  render::Window window = open_window(size);
  Viewer viewer(window, source,
                {.allows_interop = options.interop != "off",
                 .starts_paused = options.paused,
                 .may_idle = !options.frames,
                 .snapshot_folder = options.out.empty() ? "out/saved" : options.out});
  note(describe(viewer.status().placement));
  report_hand_over(viewer.hand_over(), options);

  for (int frame = 1;; ++frame) {
    viewer.draw_frame();
    if (window.should_close() || frame == options.frames) break;
    viewer.present_and_wait();
  }
  if (!options.screenshot.empty()) {
    io::write_file(options.screenshot, render::capture_png(0, window.size()));
  }
  if (options.json) print(json_text(summary(viewer)));
  return exit_success;
}

}  // namespace laplace::app
