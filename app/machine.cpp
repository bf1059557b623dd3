#include "app/machine.hpp"

#include <algorithm>

#include "app/bench/bench.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {

std::string Machine::why_no_card() const {
  if (survey_cuda().cards.empty()) return survey_cuda().why_none;
  return device && device->processor == Processor::cpu ? "--device cpu was given" : "";
}

std::string Machine::describe_cpu() const {
  const int count = threads > 0 ? threads : default_thread_count();
  return cpu_device().name + ", " + std::to_string(count) + (count == 1 ? " thread" : " threads");
}

const Device& Machine::best_device() const {
  if (!why_no_card().empty()) return cpu_device();
  const std::vector<Device>& cards = survey_cuda().cards;
  return cards[std::clamp<std::ptrdiff_t>(device ? device->index : 0, 0, std::ssize(cards) - 1)];
}

Machine read_machine(const io::Overrides& overrides) {
  const Scene scene = bench_scene(false, overrides);
  if (scene.compute.device) place_scene(scene);
  return {scene.compute.device, scene.compute.threads};
}

}  // namespace laplace::app
