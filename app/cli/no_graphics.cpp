// Stands in for the files that draw, in a build without graphics.
#include "app/cli/commands.hpp"
#include "app/cli/run_monitor.hpp"
#include "sim/core/error.hpp"

namespace laplace::app {

int view_command(const ViewOptions& options) {
  if (options.serve.port)
    throw InputError(
        "this build has no window to serve (LAPLACE_GRAPHICS is off), but `laplace run --serve` "
        "shows a run's progress");
  throw NoDisplay("this build uses no display (LAPLACE_GRAPHICS is off)");
}

int render_command(const RenderOptions& /*options*/) {
  throw RunError("this build cannot draw (LAPLACE_GRAPHICS is off)");
}

web::JpegEncoder jpeg_encoder() {
  return nullptr;
}

std::unique_ptr<RunPictures> make_run_pictures(web::Server& /*server*/) {
  return nullptr;
}

}  // namespace laplace::app
