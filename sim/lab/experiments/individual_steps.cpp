// A cluster of 4,096 stars, with no softening, for an eighth of a time unit.
// Most stars need a few dozen steps for that. The two that pass closest need
// thousands, and with one step for all, every star must take them.
#include "sim/gravity/models/models.hpp"
#include "sim/lab/experiment.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::lab {

// The error is that of the energy.
Finding run_cluster(const Setup& setup, const char* integrator, int steps) {
  constexpr int stars = 4096;
  gravity::Settings cluster;
  cluster.n = stars;
  cluster.integrator = &gravity::integrators().find(integrator);
  Scene scene{.problem = cluster};
  scene.time.dt = 0.125 / steps;
  scene.compute.device = {setup.device.processor, setup.device.index};
  scene.compute.threads = setup.threads;
  const Placement placement = place_scene(scene);
  const State start{gravity::make_model("plummer", stars, 1)};

  double error = 0;
  const double seconds = median_seconds(setup, [&] {
    Simulation simulation(scene, start, placement, {0.01, setup.pause});
    double sum = 0;
    while (simulation.clock().step < steps) {
      sum += simulation.advance({steps}, 0.1, false).kernel_seconds;
    }
    const Diagnostics readings = simulation.measure();
    error = std::ranges::find(readings, "energy_error", &Reading::name)->value;
    return sum;
  });
  return {seconds, stars, "stars", error};
}

// The amount is the number of steps.
Finding one_step_for_all(const Setup& setup) {
  return run_cluster(setup, "leapfrog", static_cast<int>(setup.amount));
}

// Each star halves the one step as often as it needs to.
Finding individual_steps(const Setup& setup) {
  return run_cluster(setup, "hermite", 1);
}

}  // namespace laplace::lab
