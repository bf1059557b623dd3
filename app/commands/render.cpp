#include "app/commands/picture_options.hpp"
#include "app/exit_status.hpp"
#include "app/live/session.hpp"
#include "app/report.hpp"
#include "render/egl_context.hpp"
#include "render/renderer.hpp"

namespace laplace::app {

int render_command(const PictureOptions& options) {
  const render::Size size = picture_size(options);
  require_new_png(options.out, options.overwrite);
  io::Start start = io::load_start(io::open_source(options.source, options.overrides));
  note(describe(start.placement));
  const gravity::Framing framing = framing_for(start.state);
  Simulation simulation(start.scene, std::move(start.state), start.placement);
  simulation.measure();
  Frame frame;
  simulation.draw(frame, framing);

  const render::EglContext context;
  const render::gl::Target target(size, render::gl::Pixels::bytes);
  render::Renderer renderer(options.interop != "off");
  const WallStopwatch stopwatch;
  renderer.show(frame);
  renderer.draw({target.framebuffer(), 0, size}, {});
  const double milliseconds = 1e3 * stopwatch.seconds();
  report_hand_over(renderer.hand_over(), options);
  io::write_file(options.out, render::capture_png(target.framebuffer(), size));
  note("wrote " + options.out.string());
  if (options.json) {
    print(json_text({{"frames", 1},
                     {"frame_ms_median", milliseconds},
                     {"frame_ms_p99", milliseconds},
                     {"steps", 0},
                     {"upload", name_of(renderer.hand_over().route())}}));
  }
  return exit_success;
}

}  // namespace laplace::app
