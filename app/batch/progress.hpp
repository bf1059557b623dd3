#pragma once

#include <cstdint>

#include "sim/core/pacer.hpp"
#include "sim/run/clock.hpp"

namespace laplace::app {

// A bar on a terminal; in a log, plain lines that come ever more rarely.
class Progress {
 public:
  Progress(std::int64_t first_step, std::int64_t last_step);

  void update(const Moment& now);

 private:
  std::int64_t first_step_;
  std::int64_t last_step_;
  bool on_terminal_;
  WallStopwatch stopwatch_;
  double next_report_;
};

}  // namespace laplace::app
