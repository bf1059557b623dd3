#include "sim/gravity/kepler.hpp"

#include <gmock/gmock.h>

#include "sim/core/random.hpp"
#include "sim/gravity/elements.hpp"

namespace laplace::test {
namespace {

// The elements go by Kepler's own equation, and the drift by universal variables.
TEST(KeplerDrift, FollowsTheMeanAnomalyOfAnyOrbit) {
  Random random(2);
  for (int trial = 0; trial < 400; ++trial) {
    gravity::MotionLanes<Vec3> lanes;
    std::array<gravity::Motion, lane_count> expected;
    NumberLanes dt;
    for (int lane = 0; lane < lane_count; ++lane) {
      const double e = std::array{0.0, 0.05, 0.4, 0.9, 0.999, 1.001, 1.5, 30.0}[lane];
      gravity::Elements orbit{e < 1 ? 4.0 : -4.0, e, 20, 30, 40, 360 * random.uniform() - 180};
      lanes.set(lane, motion_on_orbit(orbit, 16));
      dt[lane] = random.normal() * std::pow(10, 6 * random.uniform() - 4);
      orbit.mean_anomaly += dt[lane] / 2 * 180 / std::numbers::pi;
      expected.at(lane) = motion_on_orbit(orbit, 16);
    }
    kepler_drift(lanes, in_all_lanes(16), dt);
    for (int lane = 0; lane < lane_count; ++lane) {
      const auto [position, velocity] = expected.at(lane);
      SCOPED_TRACE(testing::Message() << "lane " << lane << ", dt " << dt[lane]);
      EXPECT_LT(length(lanes.get(lane).position - position), 1e-9 * length(position));
      EXPECT_LT(length(lanes.get(lane).velocity - velocity), 1e-9 * length(velocity));
    }
  }
}

TEST(KeplerDrift, CarriesATangentAsANeighbourMoves) {
  const gravity::Motion start = motion_on_orbit(gravity::Elements{1, 0.6, 10, 0, 0, 50}, 1);
  const gravity::Motion tangent{{0.3, -0.2, 0.5}, {0.1, 0.4, -0.3}};
  for (const double dt : {0.05, -2.0, 40.0}) {
    gravity::MotionLanes<DualVec3> lanes;
    for (int lane = 0; lane < lane_count; ++lane)
      lanes.set(lane, {{start.position, tangent.position}, {start.velocity, tangent.velocity}});
    kepler_drift(lanes, in_all_lanes(1), in_all_lanes(dt));
    const gravity::Motion slope = 5e6 * (kepler_drift(start + 1e-7 * tangent, 1, dt) -
                                         kepler_drift(start - 1e-7 * tangent, 1, dt));
    EXPECT_LT(length(lanes.get(0).position.slope - slope.position), 1e-6 * length(slope.position))
        << dt;
    EXPECT_LT(length(lanes.get(0).velocity.slope - slope.velocity), 1e-6 * length(slope.velocity))
        << dt;
  }
}

}  // namespace
}  // namespace laplace::test
