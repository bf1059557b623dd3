// Tracers' steps on a GPU, with the bits that the CPU gives them.
#pragma once

#include <memory>

#include "sim/device/kernel.hpp"
#include "sim/gravity/planets/system.hpp"

namespace laplace::gravity {

struct TracerLanes {
  MotionLanes<Vec3> motion;
  Lanes<Vec3> pull;         // all but Kepler's, at those positions
  NumberLanes mapped_dt{};  // the step that each one's variables are mapped for; 0 if they are real
  NumberLanes radius{};
};

struct PlanetInStep {
  Motion start;
  double reach;  // within which a tracer needs IAS15
  Vec3 end;
  double gm;
  Vec3 pull_on_star;  // at the end

  // Below 0 for a tracer that comes near in the step.
  LAPLACE_PORTABLE double clearance(const Motion& tracer, double dt) const {
    const Motion apart = tracer - start;
    // The last term allows for the bending of their paths.
    return least_square(apart, 0, dt) - reach * reach -
           0.01 * dt * dt * dot(apart.velocity, apart.velocity);
  }
};

struct TracerStep {
  double dt;
  Planet star;
  double relativistic_length;
  double watched_radius;  // the host wants to know of tracers beyond it
};

class GpuTracers {
 public:
  virtual ~GpuTracers() = default;

  // Steps the blocks in which no tracer needs more than the plain map. It copies the others into
  // their places in `blocks`, as they were, and returns those places in order.
  virtual std::vector<int> step(const TracerStep& step, std::span<const PlanetInStep> planets,
                                std::span<TracerLanes> blocks) = 0;
  // Takes those back, once the host has stepped them.
  virtual void write(std::span<const TracerLanes> blocks, std::span<const int> places) = 0;
  virtual void read(std::span<TracerLanes> blocks) = 0;
};

// `count` is that of the tracers, which may not fill the last block.
std::unique_ptr<GpuTracers> make_gpu_tracers(std::span<const TracerLanes> blocks, int count,
                                             int planets, const Placement& placement);

}  // namespace laplace::gravity
