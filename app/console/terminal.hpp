// Results go to stdout, and all else to stderr.
#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/messages.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/run/clock.hpp"

namespace laplace::app {

// The program's MessageSink.
void write_message(Severity severity, std::string_view message);

// Throws RunError if stdout does not take it.
void print(std::string_view text);

// All ranks but the first are silent, since they would only repeat it.
void set_silent(bool silent);

// A bar on a terminal; in a log, plain lines that come ever more rarely.
class Progress {
 public:
  // `unit` is what it calls a step.
  Progress(Moment start, const End& end, std::string_view unit = "step");

  void update(const Moment& now);
  double share_done(const Moment& now) const;
  std::string text(const Moment& now) const;

 private:
  // An adaptive run does not know how many steps it will take.
  bool is_by_time() const;

  Moment start_;
  End end_;
  std::string_view unit_;
  bool on_terminal_;
  WallStopwatch stopwatch_;
  double next_report_;
};

}  // namespace laplace::app
