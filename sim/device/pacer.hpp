// Cuts long work into short launches.
#pragma once

#include <functional>
#include <memory>

#include "sim/core/portable.hpp"
#include "sim/core/stopwatch.hpp"

namespace laplace {

struct Pacing {
  // Desktop drivers kill a kernel after about two seconds. A window asks for far less than this.
  double slice_seconds = 0.25;
  // Called with the device idle and the clock stopped. If it throws, the solver is left in mid-step
  // and must be discarded.
  std::function<void()> between_slices;
};

class Pacer {
 public:
  Pacer(std::unique_ptr<Stopwatch> stopwatch, Pacing pacing)
      : stopwatch_(std::move(stopwatch)), pacing_(std::move(pacing)) {}

  // One that cuts nothing and times nothing.
  static Pacer whole() {
    Pacer pacer(nullptr, {});
    pacer.units_per_slice_ = INT64_MAX;
    return pacer;
  }

  // The device time that `work` takes, without the pauses between slices.
  double time(const std::function<void()>& work);

  // Calls launch(range) for consecutive ranges that cover 0 ... units. The cuts depend on timings,
  // so they must not change the result. Only within time().
  template <class Launcher>
  void in_slices(std::int64_t units, const Launcher& launch) {
    if (units > units_per_slice_) {
      slice_and_learn(units, launch);
    } else if (units > 0) {
      launch(LongRange{0, units});
    }
  }

  // Lets Pacing::between_slices have its turn, and returns the seconds since the last. Only within
  // time().
  double pause();

 private:
  void slice_and_learn(std::int64_t units, const std::function<void(LongRange)>& launch);
  std::unique_ptr<Stopwatch> stopwatch_;
  Pacing pacing_;
  std::int64_t units_per_slice_ = 1;
  double seconds_ = 0;
};

// A Pacer learns one slice size, so each kind of launch needs its own: a size that suits cheap
// units would make a launch of dear ones outlast the driver's watchdog.

// Reads the laps of another pacer's clock.
class LapStopwatch final : public Stopwatch {
 public:
  explicit LapStopwatch(Pacer& outer) : outer_(outer) {}

  void start() override {}
  double stop() override { return outer_.pause(); }

 private:
  Pacer& outer_;
};

// For another kind of launch within outer.time(). It learns a slice size of its own, and leaves the
// timing and the pauses to `outer`, so it waits for the device only where it cuts the work.
inline Pacer make_nested_pacer(Pacer& outer, const Pacing& pacing) {
  return {std::make_unique<LapStopwatch>(outer), {pacing.slice_seconds, nullptr}};
}

}  // namespace laplace
