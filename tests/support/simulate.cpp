#include "tests/support/simulate.hpp"

#include <stdexcept>

#include "sim/io/source.hpp"

namespace laplace::test {

Simulation start_scene(std::string_view toml, const io::Overrides& overrides, const Ranks& ranks) {
  io::Start start = io::load_start({io::parse_scene(toml, "test", overrides)}, ranks);
  return {start.scene, std::move(start.state), start.placement};
}

void run_to(Simulation& simulation, const End& goal) {
  while (!goal.is_reached_by(simulation.clock())) simulation.advance(goal, 1, false);
}

void run_to_end(Simulation& simulation) {
  const auto end = simulation.end_for(simulation.scene().time);
  if (!end) throw std::logic_error("the scene has no end");
  run_to(simulation, *end);
}

double reading(Simulation& simulation, std::string_view name) {
  for (const Reading& found : simulation.measure(Detail::summary)) {
    if (found.name == name) return found.value;
  }
  throw std::logic_error("no such reading");
}

}  // namespace laplace::test
