// Timing and checking one kernel, through the same Simulation that `laplace run` uses.
#pragma once

#include "sim/run/simulation.hpp"

namespace laplace::app {

struct Timing {
  double median = 0;  // seconds a step
  double spread = 0;  // (slowest - fastest) / median
};

struct Measurement {
  Timing timing;
  double error = 0;  // relative L2, against a float64 reference
};

// Warms up first.
Timing time_steps(Simulation& simulation);

// Each takes a scene of its problem, of which only the size and [compute] count.
Measurement bench_gravity(const Scene& scene, const Placement& placement);
Measurement bench_heat(const Scene& scene, const Placement& placement);

}  // namespace laplace::app
