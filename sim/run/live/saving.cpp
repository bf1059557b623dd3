#include "sim/run/live/saving.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "sim/io/text/encoding.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

namespace fs = std::filesystem;

// Returns what to add to the message.
std::string write_state(Session& session, const fs::path& file) {
  session.require_one_system();
  session.measure();
  Scene scene = session.status().scene;
  make_stable(scene);  // or the snapshot would not open
  const State state = session.state();
  io::PendingFile pending(file, false);
  io::write_snapshot(pending, scene, state);
  pending.commit();
  const auto* bodies = std::get_if<gravity::Bodies>(&state.matter);
  return bodies != nullptr && bodies->potential.empty()
             ? ", without the potential, whose slow pass was interrupted"
             : "";
}

void start_from_file(Scene& scene, const fs::path& file) {
  if (auto* gravity = std::get_if<gravity::Settings>(&scene.problem)) {
    gravity->start_from(file);
    return;
  }
  auto& heat = std::get<heat::Settings>(scene.problem);
  heat.initial_file = file;
  heat.initial_range.reset();
  if (!heat.regions_file.empty()) heat.regions_file = file;
  for (heat::Region& region : heat.regions) {
    region.initial.reset();
    if (!region.mesh.empty()) region.mesh = file;
  }
}

// The saved scene counts time from 0, so its formulas must start from where they are now.
void shift_time(Scene& scene, double now) {
  if (now == 0) return;
  const std::regex time(R"(\bt\b)");
  const auto shift_text = [&](std::string& text) {
    text = std::regex_replace(text, time, fmt::format("(t + {})", now));
  };
  if (auto* gravity = std::get_if<gravity::Settings>(&scene.problem)) {
    for (gravity::FieldSettings& field : gravity->fields) shift_text(field.potential);
    return;
  }
  std::get<heat::Settings>(scene.problem)
      .for_each_formula([&](const std::string& /*key*/, Formula& formula) {
        if (auto* text = std::get_if<std::string>(&formula)) shift_text(*text);
      });
}

// In steps, since after a change of dt or size a span of time could be any amount of work.
std::int64_t steps_to_run(const Status& status) {
  constexpr std::int64_t frames = 1200;
  const TimeSettings& time = status.scene.time;
  const auto twenty_seconds = static_cast<double>(frames * status.steps_per_frame);
  if (!time.until) return time.steps.value_or(frames * status.steps_per_frame);
  return std::llround(
      std::clamp(std::abs(*time.until) / time.dt.value_or(1), 1.0, 100 * twenty_seconds));
}

}  // namespace

fs::path unused_name(const fs::path& folder, const Status& status, const std::string& extension) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure)
    throw RunError(fmt::format("cannot save in {}: {}. Choose another --out", folder.string(),
                               failure.message()));
  // A saved scene names the snapshot beside it, and TOML holds only UTF-8.
  const std::string name =
      io::decode_text({.name = "the scene's name", .bytes = status.scene.name});
  const std::string stem = fmt::format("{}-step{}", name, status.now.step);
  fs::path file = folder / (stem + extension);
  for (int copy = 2; fs::exists(file); ++copy) {
    file = folder / fmt::format("{}-{}{}", stem, copy, extension);
  }
  return file;
}

std::string save_snapshot(Session& session, const fs::path& folder) {
  const fs::path file = unused_name(folder, session.status(), ".h5");
  return "saved " + file.string() + write_state(session, file);
}

std::string save_scene(Session& session, const ViewSettings& view, const fs::path& folder) {
  session.require_one_system();
  const Status& status = session.status();
  Scene scene = status.scene;
  const KernelInfo& kernel = status.placement.kernel;
  if (kernel.file != nullptr && kernel.file->path.empty())
    throw InputError(fmt::format("a scene cannot name {}, which is part of a lesson", kernel.name));
  if ((kernel.is_wrong && kernel.file == nullptr) || is_unstable(scene)) {
    throw InputError("`laplace run` would refuse this set-up, which is wrong on purpose");
  }
  const bool repeats = session.is_untouched() && status.now.step > 0;
  const std::int64_t steps = repeats ? status.now.step : steps_to_run(status);
  scene.time = {.dt = scene.time.dt, .steps = steps};
  if (scene.is_adaptive())
    scene.time = {scene.time.dt,
                  repeats ? status.now.time
                          : static_cast<double>(scene.direction() * steps) * *scene.time.dt};
  if (const auto interval = std::exchange(scene.output.interval, std::nullopt)) {
    scene.output.every = std::llround(std::clamp(*interval / *scene.time.dt, 1.0, 1e15));
  }
  if (const auto interval = std::exchange(scene.output.diagnostics_interval, std::nullopt))
    scene.output.diagnostics_every =
        std::llround(std::clamp(*interval / *scene.time.dt, 1.0, 1e15));
  scene.view = view;
  scene.view.steps_per_frame = status.steps_per_frame;

  const fs::path file = unused_name(folder, status, ".toml");
  std::string what = repeats ? "repeats this run up to here" : "starts as this run does";
  if (!session.is_untouched()) {
    const fs::path start = unused_name(folder, status, "-start.h5");
    write_state(session, start);
    start_from_file(scene, start);
    shift_time(scene, status.now.time);
    what = fmt::format("goes on from this state, in {}, for {} steps", start.filename().string(),
                       format_count(steps));
  }
  io::write_file(file, io::scene_text(scene), false);
  return fmt::format("saved {}, which {}", file.string(), what);
}

}  // namespace laplace
