#pragma once

#include <optional>
#include <variant>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/integrators/integrator.hpp"
#include "sim/heat/problem/field.hpp"
#include "sim/run/clock.hpp"

namespace laplace {

// A simulation at one moment, on the host: what runs start from and snapshots hold.
struct State {
  std::variant<gravity::Bodies, heat::Field> matter;
  Clock clock;
  std::optional<double> initial_energy;  // gravity, once it has been measured
  gravity::IntegratorMemory integrator_memory;
  bool is_replayed = false;  // it is shown as stored, with no force pass or solve
  // In external fields: what the energy error is a share of. It goes with the initial energy.
  std::optional<double> own_energy;
  gravity::EventLog events;
  int bodies_elsewhere = 0;  // where ranks divide them, and `matter` is this one's slab
};

// Of all ranks.
inline int count_bodies(const State& state) {
  return std::get<gravity::Bodies>(state.matter).size() + state.bodies_elsewhere;
}

struct Scene;

// "94 bodies", however many the scene began with, or "512×512 cells".
std::string describe_size(const Scene& scene, const State& state);

}  // namespace laplace
