// The Hermite scheme with block steps (Makino and Aarseth 1992), through one step of dt. Each
// particle's own step is dt over a power of two, so many are due at the same times.
#pragma once

#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/hermite/gpu_steps.hpp"

namespace laplace::gravity {

// What a body carries from one dt to the next.
struct HermiteMemory {
  AccelerationJerk pull;
  double wanted_step = 0;  // 0 if it has yet to start
};

class BlockSteps {
 public:
  // Those with mass come first among the bodies. The dynamics outlive it, and `gpu` may be null.
  BlockSteps(const Bodies& bodies, std::span<const HermiteMemory> memory, const Dynamics& dynamics,
             const Placement& placement, const Pacing& pacing, GpuSteps* gpu,
             const StepRequest& step);

  StepRules rules;

  double elapsed() const { return static_cast<double>(now_) * rules.tick; }
  double time() const { return rules.start_time + elapsed(); }
  double left() const { return static_cast<double>(last_tick - now_) * rules.tick; }
  std::int64_t body_steps() const { return body_steps_; }

  // Particles are held while they are at the present time with no next step, as all are at first.
  const std::vector<int>& held() const { return held_; }
  bool is_held(int i) const { return level_[i] == unscheduled; }
  // For a held particle, true about once in four of its steps.
  bool is_at_fourth_step(int i) const { return rules.is_at_fourth_step(wanted(i), now_); }
  // Gives those their next steps, moves on to the next time that any is due, and holds those.
  // Throws RunError if a step is too short.
  void move_on();
  // Brings the ones that have just been held to the present.
  void correct_held();
  // The same, after which the GPU may take many more steps. It stops where a watched particle is
  // held, before one is due, and before bodies with at most that radius may touch.
  void go_on_with_gpu(std::span<const int> watched, double largest_radius);
  // Also holds these, and corrects them ahead of their time.
  void hold(std::span<const int> particles);

  // These two are for held particles whose forces have changed. The second starts with a short
  // step.
  void refresh(std::span<const int> particles);
  void restart(std::span<const int> particles);
  void limit_step(int i, double longest) { want(i, std::min(wanted(i), longest)); }
  // For a held particle. One that is parked has no mass and takes no steps.
  void replace(int i, double mass, const Motion& motion);
  void park(int i);
  bool is_parked(int i) const { return level_[i] == parked; }
  // Adds to a particle's present motion.
  void nudge(int i, const Motion& change);

  double mass(int i) const { return masses_[i / lane_count][i % lane_count]; }
  // The time since its last correction, and until its next.
  double age(int i) const {
    return (static_cast<double>(now_) - blocks_[i / lane_count].tick[i % lane_count]) * rules.tick;
  }
  double time_to_next(int i) const;
  // About the present time.
  Trajectory trajectory(int i) const { return last_trajectory(i).shifted(age(i)); }
  HermiteMemory memory(int i) const { return {last_trajectory(i).pull, wanted(i)}; }

  // The particles that, on straight lines, come within `radius` of one with that motion between two
  // times from now.
  std::vector<int> passing(const Motion& motion, double from, double to, double radius);

 private:
  static constexpr int unscheduled = -1;
  static constexpr int parked = -2;

  double wanted(int i) const { return blocks_[i / lane_count].wanted_step[i % lane_count]; }
  void want(int i, double step) { blocks_[i / lane_count].wanted_step[i % lane_count] = step; }
  ParticleLanes& block_to_change(int i);
  Trajectory last_trajectory(int i) const { return blocks_[i / lane_count].get(i % lane_count); }
  void store(int i, const Trajectory& trajectory);
  void schedule(int i);
  void enlist(int i, std::int64_t ticks);
  void predict(LongRange blocks);
  void predict_first(std::int64_t blocks);
  void evaluate(std::span<const int> particles);
  void correct(std::span<const int> particles, bool are_due);

  JerkSum sum_;
  GpuSteps* gpu_;
  int threads_;
  int count_;
  int source_blocks_;
  double spacing_;  // a short length, for first steps
  std::int64_t now_ = 0;
  std::int64_t body_steps_ = 0;

  std::vector<ParticleLanes> storage_;  // unless the GPU has a copy
  std::span<ParticleLanes> blocks_;
  std::vector<NumberLanes> masses_;
  std::vector<int> level_;  // its step is dt over 2 to this power
  std::array<std::vector<int>, deepest_level + 1> by_level_;
  std::vector<int> held_;

  std::vector<MotionLanes<Vec3>> predicted_;
  std::vector<std::int64_t> predicted_for_;  // each block's tick
  // Room to work in.
  std::vector<NumberLanes> squares_;
  std::vector<Motion> targets_;
  std::vector<AccelerationJerk> pulls_;
};

}  // namespace laplace::gravity
