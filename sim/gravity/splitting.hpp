// The symplectic integrators, which take fixed steps of kicks and drifts.
#pragma once

#include <array>
#include <span>

#include "sim/gravity/engine.hpp"
#include "sim/gravity/settings.hpp"

namespace laplace::gravity {

// A step is a leapfrog step of each of these shares of dt, with one force pass each. One is of
// second order. In Yoshida's three, 1 / (2 − ∛2) either side of a step back, the third-order errors
// cancel.
inline std::span<const double> leapfrog_shares(Integrator integrator) {
  constexpr double outer = 1.3512071919596578;
  static constexpr std::array one{1.0};
  static constexpr std::array three{outer, 1 - 2 * outer, outer};
  return integrator == Integrator::yoshida4 ? std::span<const double>(three) : one;
}

// Takes each step number in `steps`. The last pass gives `finally`, since the potential costs
// little along with the forces.
inline void kick_drift_kick(Engine& engine, std::span<const double> shares, LongRange steps,
                            double dt, Want finally) {
  engine.evaluate(Want::acceleration);
  for (std::int64_t step = steps.begin; step < steps.end; ++step) {
    for (const double& share : shares) {
      engine.kick(share * dt / 2, step);
      engine.drift(share * dt, step);
      engine.evaluate(step + 1 == steps.end && &share == &shares.back() ? finally
                                                                        : Want::acceleration);
      engine.kick(share * dt / 2, step);
    }
  }
}

}  // namespace laplace::gravity
