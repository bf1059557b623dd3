// The symplectic integrators, which take fixed steps of kicks and drifts.
#pragma once

#include <array>
#include <span>

#include "sim/gravity/engine.hpp"
#include "sim/gravity/integrators/integrator.hpp"

namespace laplace::gravity {

// A step is a leapfrog step of each of these shares of dt, with one force pass each. One is of
// second order. In Yoshida's three, 1 / (2 − ∛2) either side of a step back, the third-order errors
// cancel.
inline constexpr std::array leapfrog_shares{1.0};
inline constexpr std::array yoshida4_shares{1.3512071919596578, 1 - 2 * 1.3512071919596578,
                                            1.3512071919596578};

// The last pass gives `finally`, since the potential costs little along with the forces.
inline void kick_drift_kick(Engine& engine, std::span<const double> shares,
                            const StepRequest& step) {
  engine.set_time(step.time);
  engine.evaluate(Want::acceleration);
  double done = 0;
  for (const double& share : shares) {
    const bool is_last = &share == &shares.back();
    engine.kick(share * step.dt / 2, step.number);
    engine.drift(share * step.dt, step.number);
    done += share;
    engine.set_time(is_last ? step.end_time : step.time + done * step.dt);
    engine.evaluate(is_last ? step.finally : Want::acceleration);
    engine.kick(share * step.dt / 2, step.number);
  }
}

class Splitting final : public Integrator {
 public:
  Splitting(Engine& engine, std::span<const double> shares) : engine_(engine), shares_(shares) {}

  double step(const StepRequest& request) override {
    kick_drift_kick(engine_, shares_, request);
    return request.dt;
  }

  bool try_steps(double dt, LongRange steps) override {
    return shares_.size() == 1 && engine_.try_leapfrog_steps(dt, steps);
  }

 private:
  Engine& engine_;
  std::span<const double> shares_;
};

// The shares must outlive it.
inline std::function<IntegratorInfo::Make> splitting(std::span<const double> shares) {
  return [shares](const IntegratorStart& start) {
    return std::make_unique<Splitting>(start.engine, shares);
  };
}

}  // namespace laplace::gravity
