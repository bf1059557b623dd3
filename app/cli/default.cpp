// A bare `laplace`: the window, or with no display a short run and a picture.
#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/io/source.hpp"
#include "sim/run/live/edits.hpp"
#include "sim/run/own/kernel_files.hpp"

namespace laplace::app {
namespace {

namespace fs = std::filesystem;

// Just after the first passage, when the tidal tails are at their best.
constexpr std::string_view short_run_end = "14";

fs::path unused_folder() {
  fs::path folder = fs::path("out") / io::default_scene;
  for (int number = 2; fs::exists(folder); ++number) {
    folder = fs::path("out") / fmt::format("{}-{}", io::default_scene, number);
  }
  return folder;
}

int run_headless(const ViewOptions& options) {
  RunOptions run{static_cast<const SceneOptions&>(options)};
  run.source = io::default_scene;
  if (run.out.empty()) run.out = unused_folder();
  Scene scene = io::open_source(run.source, run.overrides).scene;
  add_kernel_file(scene);
  fit_to_machine(scene, {});
  io::Overrides shorter{{"gravity.n", std::to_string(scene.gravity()->n)}};
  if (!scene.time.steps) shorter.push_back({"time.until", std::string(short_run_end)});
  if (scene.compute.device) shorter.push_back({"compute.device", scene.compute.device->text()});
  run.overrides.insert(run.overrides.begin(), shorter.begin(), shorter.end());
  if (const int status = run_command(run); status != exit_success) return status;

  RenderOptions picture{static_cast<const PictureOptions&>(options)};
  picture.frames.reset();
  picture.source = run.out;
  picture.out = run.out / "picture.png";
  picture.overrides.clear();
  if (scene.compute.device) picture.overrides = {{"compute.device", scene.compute.device->text()}};
  picture.json = false;
  try {
    return render_command(picture);
  } catch (const RunError& error) {
    warn(fmt::format("the run is complete, but there is no picture: {}", error.what()));
    return exit_success;
  }
}

}  // namespace

int default_command(const ViewOptions& options) {
  try {
    return view_command(options);
  } catch (const NoDisplay& error) {
    if (!options.lesson.empty())
      throw InputError(fmt::format("{}. A lesson needs one", error.what()));
    note(fmt::format("{}. Running a short version of the default scene headless.", error.what()));
  }
  return run_headless(options);
}

}  // namespace laplace::app
