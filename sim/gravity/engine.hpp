// Bodies on a device, and the moves that integrators are made of.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/device/frame.hpp"
#include "sim/device/kernel.hpp"
#include "sim/device/pacer.hpp"
#include "sim/gravity/bodies.hpp"
#include "sim/gravity/pair.hpp"

namespace laplace::gravity {

struct Dynamics;
struct StepRequest;

struct Totals {
  double mass = 0;
  double kinetic = 0;
  double potential = 0;
  Vec3 momentum;
  Vec3 angular_momentum;

  constexpr double energy() const { return kinetic + potential; }
  constexpr Totals operator+(const Totals& other) const {
    return {mass + other.mass, kinetic + other.kinetic, potential + other.potential,
            momentum + other.momentum, angular_momentum + other.angular_momentum};
  }
};

// What the other bodies do at one body's place.
struct Influence {
  Vec3 acceleration;
  double potential = 0;
};

// Of the accelerations of a sample of the bodies, each relative to its exact value.
struct ForceError {
  double median = 0;
  double percentile_99 = 0;
};

// kick, drift and evaluate only queue work; call them within timed().
class Engine {
 public:
  virtual ~Engine() = default;

  // Runs `work`, waits for the device, and returns the device time.
  virtual double timed(const std::function<void()>& work) = 0;

  // `step` is what first_broken_step reports if the move leaves a value that is not finite.
  virtual void kick(double dt, std::int64_t step) = 0;
  virtual void drift(double dt, std::int64_t step) = 0;

  // Whole leapfrog steps, with the same bits, if the kernel can take them in one launch.
  virtual bool try_leapfrog_steps(double /*dt*/, LongRange /*steps*/) { return false; }

  // A step of block_leapfrog.hpp, with a tree. Returns how many steps the bodies took in all.
  virtual std::int64_t take_block_step(const StepRequest& step, double angle, int levels);

  // For an integrator that moves the bodies itself. No velocities leaves them as they are.
  virtual void place(const std::vector<Vec3>& positions, const std::vector<Vec3>& velocities) = 0;

  // From now on the accelerations have the fields and relativity in them. The potentials never do.
  virtual void add_extra_forces(const Dynamics& dynamics, const Bodies& bodies) = 0;
  // For the fields.
  virtual void set_time(double time) = 0;
  virtual double extra_energy() = 0;

  // Sums over pairs, unless that has been done at these positions.
  virtual void evaluate(Want want) = 0;
  virtual bool has(Want want) const = 0;
  // Takes a stored potential in place of evaluating it.
  virtual void assume_potential(const std::vector<double>& potential) = 0;
  // Of the pair sum, on a GPU.
  virtual std::optional<LaunchFacts> inspect(Want want) = 0;

  // Evaluates the accelerations if need be. Nothing for an exact kernel. Not within timed().
  virtual std::optional<ForceError> force_error() = 0;

  // What has not been evaluated counts as 0 in these.
  virtual Totals totals() = 0;
  virtual std::vector<Influence> influences() = 0;
  virtual void draw(Frame& frame, const Framing& framing) = 0;
  // A grid in the same unit of potential as the bodies. See potential_plane.hpp.
  virtual void draw_potential(Frame& frame, const Framing& framing) = 0;
  virtual std::vector<Cube> tree_cells(const Framing& framing) = 0;

  // Updates the positions and velocities in `bodies`.
  virtual void read_motion(Bodies& bodies) = 0;
  virtual std::optional<std::int64_t> first_broken_step() = 0;

  // With divided bodies: the work by which the last pass was shared out, which a snapshot keeps.
  virtual std::vector<double> shared_work() const { return {}; }
  virtual void recall_shared_work(const std::vector<double>& /*work*/) {}
};

// Where the placement divides them, these are the rank's slab of the bodies, and so are those that
// it gives back. All ranks must then make the same calls.
std::unique_ptr<Engine> make_engine(const Bodies& bodies, Law law, const Placement& placement,
                                    const Pacing& pacing = {});

}  // namespace laplace::gravity
