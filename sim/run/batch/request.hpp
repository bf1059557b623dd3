// What the caller of a batch run gives it, and gets back.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "sim/core/messages.hpp"
#include "sim/run/clock.hpp"
#include "sim/run/report.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace {

// What every call that takes a scene has.
struct SceneRequest {
  std::string source;  // a built-in scene, or the path of a scene, bodies, a snapshot or a run
  io::Overrides overrides;
  std::filesystem::path out;
  bool overwrite = false;
};

struct RunRequest : SceneRequest {
  bool no_snapshots = false;
  bool resume = false;
  const Ranks* ranks = &Ranks::alone();
};

class Simulation;

struct RunCallbacks {
  MessageSink messages;
  // Once the run is known to start, and before it changes any file.
  std::function<void(Moment start, const End& end)> on_start = [](Moment, const End&) {};
  // After each stride, which takes about a tenth of a second.
  std::function<void(Moment now)> on_progress = [](Moment) {};
  // If set, on every rank, it is called before the first stride and after each. It may measure and
  // draw, which change no bit. An ensemble does not call it.
  std::function<void(Simulation&)> on_stride;
  // Asked after each stride, and within a slow force pass. On a yes the run writes a checkpoint and
  // returns.
  std::function<bool()> should_stop = [] { return false; };
  // If set, it is asked at the start and after every `steps_between_asks`. A yes makes that the
  // end.
  std::function<bool()> is_done;
  std::int64_t steps_between_asks = 1;
};

enum class RunEnd { finished, stopped, was_finished };

struct RunResult {
  RunEnd end = RunEnd::finished;
  Json summary;                  // as in run.json
  std::filesystem::path folder;  // empty if nothing was written
  std::string_view work_unit;    // of the summary's rate
};

}  // namespace laplace
