// Integrators, and the table that scenes choose one from.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/registry.hpp"
#include "sim/gravity/bodies.hpp"
#include "sim/gravity/kernels/point.hpp"
#include "sim/gravity/removal/rules.hpp"

namespace laplace {
struct Pacing;
struct Placement;
}  // namespace laplace

namespace laplace::gravity {

class Engine;
struct Dynamics;

// What an integrator carries from one step to the next, besides the bodies. Snapshots keep it.
using IntegratorMemory = std::map<std::string, std::vector<double>>;

// Each is for one integrator.
struct IntegratorOptions {
  double tolerance = 1e-9;   // ias15
  double eta = 0.02;         // hermite
  bool regularises = true;   // hermite
  int corrector = 11;        // wisdom-holman: its order, or 0
  double step_angle = 0.25;  // block-leapfrog
  int step_levels = 6;       // block-leapfrog
};

// The engine and the dynamics outlive the integrator.
struct IntegratorStart {
  Engine& engine;
  const Bodies& bodies;
  // From a snapshot. It may be empty, or another integrator's, or of other bodies.
  const IntegratorMemory& memory;
  const Dynamics& dynamics;
  const Placement& placement;
  const Pacing& pacing;

  // Empty unless the memory has an array of that name and size.
  std::span<const double> recall(const std::string& name, std::size_t size) const {
    const auto found = memory.find(name);
    if (found == memory.end() || found->second.size() != size) return {};
    return found->second;
  }
};

struct StepRequest {
  std::int64_t number = 0;
  double dt = 0;       // the step; for an integrator that chooses its own, the first to try
  double longest = 0;  // for such an integrator, the most that this one may be
  Want finally = Want::acceleration;  // asking the step's last force pass for this saves one
  double time = 0;                    // at its start
  double end_time = 0;                // of a fixed step, as the clock has it
};

// Its calls come within Engine::timed().
class Integrator {
 public:
  virtual ~Integrator() = default;

  // Returns the length of the step: 0 if none is short enough, or infinity if nothing limits it.
  virtual double step(const StepRequest& request) = 0;
  // Takes these fixed steps at once, if that is quicker. If not, it takes none.
  virtual bool try_steps(double /*dt*/, LongRange /*steps*/) { return false; }
  // After some steps. One that keeps the motion to itself must now give it to the engine.
  virtual void synchronise() {}
  virtual IntegratorMemory memory() const { return {}; }

  // For one that finds contacts itself: those of the last step, which it may have ended early at
  // one.
  virtual std::vector<Contact> contacts() const { return {}; }
  // True if it is sure that no body has touched another or escaped in the last step.
  virtual bool has_lost_none() const { return false; }
  // For one with individual steps: how many of those the last step held.
  virtual std::int64_t body_steps() const { return 0; }
};

struct IntegratorInfo {
  using Make = std::unique_ptr<Integrator>(const IntegratorStart& start);

  std::string_view name;
  std::string_view idea;
  std::function<Make> make;  // empty for `auto`, which another takes the place of
  bool chooses_steps = false;
  bool has_individual_steps = false;  // within dt
  std::string_view accuracy_key;      // that sets those
  // It sums the forces itself, and finds contacts. The engine only measures and draws.
  bool is_self_contained = false;
  int bodies_worth_a_gpu = 0;  // for such a one
  bool runs_ensembles_on_gpu = false;
  bool needs_exact_forces = false;  // and so no tree
  bool needs_tree = false;
  bool needs_double = false;
  bool takes_softening = true;
  bool takes_fields = true;
  bool takes_relativity = true;
  bool takes_collisions = true;
  std::span<const double> shares;  // of a splitting: see splitting.hpp
  double host_bytes_per_body = 0;
  int order = 2;
  // In radians an orbit, for steps that turn through `angle` at the pericentre. May be null.
  double (*false_precession)(double eccentricity, double angle) = nullptr;
  // For one that follows Kepler orbits exactly: its automatic dt, and a warning if `dt` is too
  // long.
  double (*suggest_dt)(const Bodies& bodies, Law law) = nullptr;
  std::optional<std::string> (*check_dt)(const Bodies& bodies, Law law, double dt) = nullptr;
};

Registry<IntegratorInfo>& integrators();

}  // namespace laplace::gravity
