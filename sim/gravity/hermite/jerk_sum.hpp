// Accelerations and their rates of change. On the CPU each lane adds its sources in order, and the
// parts are added in order, so the number of threads changes no bit.
#pragma once

#include <span>

#include "sim/device/kernel.hpp"
#include "sim/device/pacer.hpp"
#include "sim/gravity/hermite/pull.hpp"
#include "sim/gravity/kepler.hpp"

namespace laplace::gravity {

// Floats are summed about the bodies' middle, in units that bring them near 1.
struct JerkUnits {
  Motion origin;
  // From the user's units.
  double length = 1;
  double speed = 1;
  double mass = 1;
  // And back.
  double acceleration = 1;
  double jerk = 1;
  // With a square never quite 0, a body's pull on itself comes out as 0.
  double least_square = 0;

  JerkUnits(const Bodies& bodies, Law law, Precision precision);

  constexpr Motion scaled(const Motion& motion) const {
    return {length * (motion.position - origin.position),
            speed * (motion.velocity - origin.velocity)};
  }
  constexpr AccelerationJerk restored(const AccelerationJerk& sum) const {
    return {acceleration * sum.acceleration, jerk * sum.jerk};
  }
};

// A target that is among the sources must have the very same motion there. Lanes with no body have
// no mass.
struct JerkTask {
  std::span<const MotionLanes<Vec3>> sources;
  std::span<const NumberLanes> masses;
  std::span<const Motion> targets;
  std::span<AccelerationJerk> pulls;
};

class JerkSum {
 public:
  JerkSum(const JerkUnits& units, const Placement& placement, Pacing pacing)
      : units_(units), placement_(placement), pacing_(std::move(pacing)) {}

  const JerkUnits& units() const { return units_; }

  void run_on_cpu(const JerkTask& task);
  // On the placement's device. Returns the seconds, less those of any copies.
  double run(const JerkTask& task);

  // A position is the sum of two floats, so that a close pair keeps its digits.
  struct FloatLanes {
    std::array<std::array<float, lane_count>, 3> high, low, velocity;
    std::array<float, lane_count> mass;
  };

 private:
  void pack(const JerkTask& task);
  AccelerationJerk sum_floats(std::span<const FloatLanes> sources, const Motion& target) const;

  JerkUnits units_;
  Placement placement_;
  Pacing pacing_;
  std::vector<FloatLanes> packed_;
  std::vector<AccelerationJerk> parts_;
};

double sum_jerks_on_gpu(const JerkTask& task, const JerkUnits& units, const Placement& placement,
                        const Pacing& pacing);

struct Jerks {
  std::vector<AccelerationJerk> pulls;
  double seconds = 0;
};

// Of each body, by all the others.
Jerks sum_jerks(const Bodies& bodies, Law law, const Placement& placement, const Pacing& pacing);

}  // namespace laplace::gravity
