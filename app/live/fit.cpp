#include "app/live/fit.hpp"

#include <cmath>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

// From the device's properties and not from a timing, so that a lecture repeats.
int bodies_for(const Placement& placement) {
  // Pairs that take about a third of a frame, in single precision.
  constexpr double pairs_per_multiprocessor = 1.32e8;
  constexpr double pairs_per_thread = 2e7;
  const double pairs = placement.device.is_cuda()
                           ? pairs_per_multiprocessor * placement.device.multiprocessors
                           : pairs_per_thread * placement.threads;
  return static_cast<int>(std::sqrt(pairs)) / 1024 * 1024;
}

}  // namespace

void fit_to_machine(Scene& scene) {
  Placement placement;
  try {
    placement = place_scene(scene);
  } catch (const RunError& error) {
    if (scene.compute.device || scene.compute.kernel) throw;
    warn(std::string(error.what()) + ". Using the CPU");
    scene.compute.device = DeviceRequest{Processor::cpu};
    placement = place_scene(scene);
  }
  auto* gravity = std::get_if<gravity::Settings>(&scene.problem);
  if (gravity != nullptr && scene.view.fit_to_machine) gravity->n = bodies_for(placement);
  scene.view.fit_to_machine = false;
}

}  // namespace laplace::app
