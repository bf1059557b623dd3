// What `view` and `render` share.
#pragma once

#include <algorithm>

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/teach/lesson.hpp"
#include "render/gl/capture.hpp"
#include "render/gl/hand_over.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/run/live/status.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {

inline render::Size picture_size(const PictureOptions& options) {
  constexpr int smallest = 16;
  constexpr int largest = 8192;
  if (!options.size) return render::usual_size;
  const std::vector<std::int64_t> size = parse_shape(*options.size);
  if (size.size() != 2 || std::ranges::min(size) < smallest || std::ranges::max(size) > largest) {
    throw InputError(fmt::format("--size {}: write 1920x1080, with each side from {} to {}",
                                 *options.size, smallest, largest));
  }
  return {static_cast<int>(size[0]), static_cast<int>(size[1])};
}

// The device and the threads hold for the whole lecture, and other settings for its first lesson.
inline std::pair<Course, Machine> open_lessons(const PictureOptions& options) {
  if (!options.source.empty())
    throw InputError("a lesson has its own scene: give SOURCE or --lesson, not both");
  io::Overrides of_machine;
  io::Overrides of_lesson;
  for (const io::Override& change : options.overrides) {
    (change.key == "compute.device" || change.key == "compute.threads" ? of_machine : of_lesson)
        .push_back(change);
  }
  return {open_course(options.lesson, of_lesson), read_machine(of_machine)};
}

inline Json frames_json(std::int64_t frames, std::vector<float> milliseconds, const Status& status,
                        const render::HandOver& hand_over) {
  std::ranges::sort(milliseconds);
  const auto percentile = [&](double share) {
    return milliseconds[static_cast<std::size_t>(share *
                                                 static_cast<double>(milliseconds.size() - 1))];
  };
  Json report{{"frames", frames},
              {"frame_ms_median", percentile(0.5)},
              {"frame_ms_p99", percentile(0.99)},
              {"steps", status.steps_taken},
              {"upload", name_of(hand_over.route())},
              {"scene", status.scene.name},
              {"step", status.now.step},
              {"time", status.now.time}};
  report.update(placement_json(status.placement));
  return report;
}

// Says how the first frame travelled, or throws if that is not what was demanded.
inline void report_hand_over(const render::HandOver& hand_over, const PictureOptions& options) {
  if (options.interop == "on" && hand_over.route() != render::Route::interop) {
    throw InputError(fmt::format("--interop on is impossible: {}", hand_over.why_no_interop()));
  }
  const bool fell_back = hand_over.route() == render::Route::host_copy;
  note(fmt::format("upload: {}{}", name_of(hand_over.route()),
                   fell_back ? " (" + hand_over.why_no_interop() + ")" : ""));
}

}  // namespace laplace::app
