#pragma once

#include <optional>
#include <string>

#include "sim/core/stopwatch.hpp"
#include "sim/device/ranks.hpp"

namespace laplace::app {

// "1h30m", "90s", "2d", plain seconds, or as in Slurm "30:00", "1:30:00", "2-12", "2-12:00" and
// "2-12:00:00". Throws InputError.
double parse_duration(const std::string& text);

struct Stop {
  int exit_status = 0;
  std::string cause;
};

// The reasons for a run to stop early: SIGINT, SIGTERM, SIGUSR1, SIGHUP, and its wall time.
class StopRequest {
 public:
  // The wall time counts from now.
  explicit StopRequest(std::optional<double> wall_seconds) : wall_seconds_(wall_seconds) {}
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  // Until this is called, the signals end the process as usual.
  void catch_signals();
  // Until this is called, time does not run out, so that a chain of short jobs still gets on.
  void note_progress() { has_progressed_ = true; }

  // A reason that any rank has is one for all.
  std::optional<Stop> pending(const Ranks& ranks = Ranks::alone()) const;

 private:
  int own_exit_status() const;

  std::optional<double> wall_seconds_;
  WallStopwatch elapsed_;
  bool has_progressed_ = false;
  bool is_catching_ = false;
};

}  // namespace laplace::app
