#pragma once

#include "sim/gravity/engine.hpp"

namespace laplace::gravity {

// Kick, drift, kick for each step number in `steps`: second order, symplectic, one force pass a
// step. The last pass gives `finally`, since the potential costs little along with the forces.
inline void leapfrog(Engine& engine, LongRange steps, double dt, Want finally) {
  engine.evaluate(Want::acceleration);
  for (std::int64_t step = steps.begin; step < steps.end; ++step) {
    engine.kick(dt / 2, step);
    engine.drift(dt, step);
    engine.evaluate(step + 1 == steps.end ? finally : Want::acceleration);
    engine.kick(dt / 2, step);
  }
}

}  // namespace laplace::gravity
