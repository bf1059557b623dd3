// The steps of many members in one launch.
#pragma once

#include "sim/gravity/ensemble/planet.hpp"
#include "sim/gravity/ensemble/progress.hpp"

namespace laplace::gravity {

// The numbers are those of JacobiLanes and LaneRun.
template <class Vector>
struct GpuMembers {
  struct System {
    double dt;  // 0 once it has ended
    double star_gm;
    double relativity;
    double encounter;
    double escape_square;
    std::int64_t steps;  // to take. One that leaves the map early has fewer.
    Megno megno;
  };

  struct PlanetLane {
    MotionOf<Vector> jacobi;
    Planet planet;
    double mu, share, inverse_inner;
    double star_reach, hill_square, reach_square;
  };

  std::vector<System> systems;
  std::vector<PlanetLane> planets;  // equally many for each system
};

// Takes each to the middle of its last step, with that step's kick, or to the middle of the step
// that it cannot take, without. Now and then, and at the end, it updates `all` and calls
// `collect`. Returns false if that did, or if the run was stopped.
template <class Vector>
bool step_on_gpu(GpuMembers<Vector>& all, const MemberRun& run,
                 const std::function<bool()>& collect);

}  // namespace laplace::gravity
