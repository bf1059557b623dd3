// Block steps on a GPU, which goes on by itself until the host is needed.
#pragma once

#include <memory>

#include "sim/gravity/hermite/jerk_sum.hpp"
#include "sim/gravity/hermite/scheme.hpp"

namespace laplace::gravity {

class ExternalFields;

struct GpuStepsRequest {
  StepRules rules;
  JerkUnits units;
  int source_blocks;
  double largest_radius;
  // In ticks. The step at `first` is always taken, and no other from `limit` on.
  double first;
  double limit;
};

struct GpuStepsResult {
  double now = 0;  // the tick of the last step
  std::int64_t body_steps = 0;
};

class GpuSteps {
 public:
  virtual ~GpuSteps() = default;

  // The host's copy, which is current between runs.
  virtual std::span<ParticleLanes> particles() = 0;
  // For a block of those that the host has written to.
  virtual void mark_changed(int block) = 0;

  // It also ends before a step in which bodies may touch, and after one that leaves a particle with
  // no next step, or in need of a group.
  virtual GpuStepsResult run(const GpuStepsRequest& request) = 0;
};

std::unique_ptr<GpuSteps> make_gpu_steps(int particles, const ExternalFields& fields,
                                         const Placement& placement, const Pacing& pacing);

}  // namespace laplace::gravity
