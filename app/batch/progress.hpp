#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/pacer.hpp"
#include "sim/run/clock.hpp"

namespace laplace::app {

// A bar on a terminal; in a log, plain lines that come ever more rarely.
class Progress {
 public:
  // `unit` is what it calls a step.
  Progress(Moment start, const End& end, std::string_view unit = "step");

  void update(const Moment& now);

 private:
  Moment start_;
  End end_;
  std::string_view unit_;
  bool on_terminal_;
  WallStopwatch stopwatch_;
  double next_report_;
};

}  // namespace laplace::app
