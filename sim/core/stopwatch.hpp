#pragma once

#include <chrono>

namespace laplace {

class Stopwatch {
 public:
  virtual ~Stopwatch() = default;
  virtual void start() = 0;
  // Waits for the work queued since start(), and returns the seconds it took.
  virtual double stop() = 0;
};

class WallStopwatch final : public Stopwatch {
 public:
  void start() override { start_ = Clock::now(); }
  double stop() override { return seconds(); }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace laplace
