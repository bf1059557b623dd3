// Timing and checking one kernel, through the same Simulation that `laplace run` uses.
#pragma once

#include "sim/io/scene_file.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::app {

struct Effort {
  double warm_up_seconds = 0.15;
  double sample_seconds = 0.05;
  double enough_seconds = 1.5;
  std::size_t most_samples = 11;
  Pacing pacing;  // its pause also comes between samples
};

struct Timing {
  double median = 0;  // seconds a step
  double spread = 0;  // (slowest - fastest) / median
};

struct Measurement {
  Timing timing;
  Work work;  // in a step
  std::optional<LaunchFacts> launch;
  double error = 0;  // relative L2, against a float64 reference
};

// The overrides give it its size and its [compute].
Scene bench_scene(bool is_gravity, const io::Overrides& overrides);
Measurement measure_kernel(const Scene& scene, const Placement& placement,
                           const Effort& effort = {});

// The parts of measure_kernel. time_steps warms up first, and leaves the error to its caller.
Measurement time_steps(Simulation& simulation, const Effort& effort);
Measurement bench_gravity(const Scene& scene, const Placement& placement, const Effort& effort);
Measurement bench_heat(const Scene& scene, const Placement& placement, const Effort& effort);

}  // namespace laplace::app
