// A hot spot that goes round a plate of 4096 by 4096 cells. Its formula has
// both the place and the time in it, so each cell needs it anew at each step.
#include "sim/lab/experiment.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::lab {

constexpr const char* hot_spot =
    "exp(-((x - cos(t)/4)^2 + (y - sin(t)/4)^2) / 0.01)";

Finding heat_plate(const Setup& setup, const char* kernel, bool interprets) {
  constexpr int side = 4096;
  constexpr int steps = 48;
  heat::Settings plate;
  plate.axes = {{side, 1, -0.5}, {side, 1, -0.5}};
  plate.source = hot_spot;
  plate.interprets_sources = interprets;
  Scene scene{.problem = plate};
  scene.time.dt = 0.2 / side / side;
  scene.compute.device = {setup.device.processor, setup.device.index};
  scene.compute.kernel = kernel;
  scene.compute.precision = Precision::float32;

  // Any compiling happens here, and is not timed.
  Simulation simulation(scene, {heat::Field(side, side, Precision::float32)},
                        place_scene(scene), {0.01, setup.pause});
  const double seconds = median_seconds(setup, [&] {
    const std::int64_t end = simulation.clock().step + steps;
    double sum = 0;
    while (simulation.clock().step < end) {
      sum += simulation.advance({end}, 0.1, false).kernel_seconds;
    }
    return sum;
  });
  return {seconds / steps, 1.0 * side * side, "cells"};
}

// One kernel stores the source, and another takes the step.
Finding interpret_source(const Setup& setup) {
  return heat_plate(setup, "direct", true);
}

// The same, but the first was written for this formula.
Finding compile_source(const Setup& setup) {
  return heat_plate(setup, "direct", false);
}

// The formula is in the step itself, and a pass takes eight steps.
Finding fuse_source(const Setup& setup) {
  return heat_plate(setup, "fused", false);
}

}  // namespace laplace::lab
