// Steps bodies with an engine and an integrator, and makes both anew when bodies merge or escape.
// A backward run is a forward one of the reversed velocities, so no integrator knows of it.
#pragma once

#include "sim/core/timeline.hpp"
#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/motion.hpp"
#include "sim/gravity/settings.hpp"
#include "sim/run/state.hpp"

namespace laplace {

class BodyStepper {
 public:
  // Throws InputError.
  BodyStepper(const gravity::Settings& settings, State start, const Placement& placement,
              Pacing pacing);
  BodyStepper(const BodyStepper&) = delete;
  BodyStepper& operator=(const BodyStepper&) = delete;

  // These two are those of Solver.
  double advance(LongRange steps, const Timeline& times, bool will_measure);
  double adapt(Moment& now, const End& goal, double first_dt);
  // Where a collision has ended the run, in rising time.
  const std::optional<Moment>& halt() const { return halt_; }

  // The time of the steps to come, as it rises for the engine.
  double rising_time(const Timeline& times) const { return rising(times).after(0); }
  int direction() const { return direction_; }

  gravity::Engine& engine() { return *engine_; }
  const gravity::Dynamics& dynamics() const { return dynamics_; }
  const gravity::EventLog& events() const { return events_; }
  // Those that divide the bodies. bodies() is then this rank's slab, and the counts are of all.
  const Ranks& holders() const {
    return placement_.divides_bodies ? *placement_.ranks : Ranks::alone();
  }
  int count() const { return count_; }
  int bodies_elsewhere() const { return count_ - bodies_.size(); }
  int sources() const { return sources_; }
  std::int64_t body_steps() const { return body_steps_; }

  // With the velocities as the engine has them.
  const gravity::Bodies& bodies();
  // With the true velocities, and the potential if that has been summed.
  gravity::Bodies true_bodies();
  gravity::IntegratorMemory memory() const;

 private:
  Timeline rising(const Timeline& times) const {
    return {times.dt, direction_ * times.origin + 0, times.taken};
  }
  void build(const gravity::IntegratorMemory& memory);
  double take_step(const gravity::StepRequest& request);
  double take_steps(const std::function<void()>& steps);
  bool may_have_lost_bodies() const;
  // Returns the seconds that it took.
  double apply_rules(Moment now);
  [[noreturn]] void refuse_to_go_on(Moment now, double dt) const;

  const gravity::IntegratorInfo& method_;
  int direction_;
  gravity::Dynamics dynamics_;
  Placement placement_;
  Pacing pacing_;
  gravity::Bodies bodies_;  // the engine has the current motion
  int count_ = 0;
  int sources_ = 0;
  gravity::EventLog events_;
  std::int64_t body_steps_ = 0;
  std::optional<Moment> halt_;
  std::unique_ptr<gravity::Engine> engine_;
  std::unique_ptr<gravity::Integrator> integrator_;

  // Of the last step.
  std::vector<gravity::Motion> start_motions_;
  double start_time_ = 0;
  double taken_ = 0;
};

}  // namespace laplace
