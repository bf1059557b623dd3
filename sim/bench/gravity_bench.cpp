#include <algorithm>
#include <cmath>

#include "sim/bench/bench.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/random.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/models/models.hpp"

namespace laplace {
namespace {

using gravity::Bodies;
using gravity::Influence;
using gravity::Want;

// With equal masses a kernel could skip a multiplication that real data needs.
Bodies with_unequal_masses(const gravity::Settings& settings) {
  Bodies bodies = gravity::make_model(settings.model, settings.n, 1);
  Random random(2);
  for (double& mass : bodies.mass) mass *= 0.5 + random.uniform();
  return bodies;
}

// The carry keeps a million terms accurate to the last digit.
template <class Value>
struct CompensatedSum {
  Value sum{};
  Value carry{};

  void add(const Value& value) {
    const Value term = value - carry;
    const Value next = sum + term;
    carry = (next - sum) - term;
    sum = next;
  }
};

// Shares no code with the kernels.
Influence reference_influence(const Bodies& bodies, int target, double softening) {
  CompensatedSum<Vec3> acceleration;
  CompensatedSum<double> potential;
  for (int j = 0; j < bodies.size(); ++j) {
    if (j == target) continue;
    const Vec3 apart = bodies.position[j] - bodies.position[target];
    const double squared = dot(apart, apart) + softening * softening;
    const double strength = bodies.mass[j] / (squared * std::sqrt(squared));
    acceleration.add(strength * apart);
    potential.add(-strength * squared);
  }
  return {acceleration.sum, potential.sum};
}

class GravityWorkload final : public Workload {
 public:
  GravityWorkload(const Scene& scene, Want want)
      : scene_(scene),
        want_(want),
        law_(scene.gravity()->law()),
        bodies_(with_unequal_masses(*scene.gravity())),
        expected_(std::min(bodies_.size(), 512)) {
    parallel_for(std::ssize(expected_), default_thread_count(), [&](std::int64_t k) {
      expected_[k] = reference_influence(bodies_, checked_body(k), law_.softening);
    });
  }

  Measurement measure(const Placement& placement, const Effort& effort) const override {
    const Ranks& holders = placement.divides_bodies ? *placement.ranks : Ranks::alone();
    const Range kept = gravity::BodySlab::of(bodies_.size(), holders).kept;
    Bodies slab = bodies_.select(kept);
    auto engine = make_engine(slab, law_, placement, effort.pacing);
    engine->timed([&] { engine->evaluate(want_); });
    const double error = error_of(engine->influences(), kept, holders);
    const auto force_error = engine->force_error();
    if (want_ != Want::potential) engine.reset();
    Measurement found = engine ? time_potential(*engine, *placement.ranks, effort)
                               : time_leapfrog(std::move(slab), placement, effort);
    found.error = error;
    found.force_error = force_error;
    return found;
  }

 private:
  int checked_body(std::int64_t k) const {
    return static_cast<int>(k * (bodies_.size() - 1) /
                            std::max<std::int64_t>(std::ssize(expected_) - 1, 1));
  }

  double error_of(const std::vector<Influence>& found, Range kept, const Ranks& holders) const {
    const auto checked_part = [&](const Influence& influence) {
      return want_ == Want::potential ? Vec3{influence.potential, 0, 0} : influence.acceleration;
    };
    double errors = 0;
    double sizes = 0;
    for (int k = 0; k < std::ssize(expected_); ++k) {
      if (!kept.contains(checked_body(k))) continue;
      const Vec3 expected = checked_part(expected_[k]);
      const Vec3 error = checked_part(found[checked_body(k) - kept.begin]) - expected;
      errors += dot(error, error);
      sizes += dot(expected, expected);
    }
    errors = holders.total(errors);
    sizes = holders.total(sizes);
    return std::sqrt(errors / (sizes > 0 ? sizes : 1));
  }

  Measurement time_leapfrog(Bodies slab, const Placement& placement, const Effort& effort) const {
    Scene scene = scene_;
    scene.compute.precision = placement.precision;
    const int elsewhere = bodies_.size() - slab.size();
    // A known energy spares the pass that would measure it.
    Simulation simulation(
        scene, {.matter = std::move(slab), .initial_energy = -0.25, .bodies_elsewhere = elsewhere},
        placement, effort.pacing);
    return time_steps(simulation, effort);
  }

  Measurement time_potential(gravity::Engine& engine, const Ranks& ranks,
                             const Effort& effort) const {
    double seconds_a_pass = INFINITY;
    const auto take = [&](std::int64_t passes) {
      const double seconds = ranks.max(engine.timed([&] {
        for (std::int64_t pass = 1; pass <= passes; ++pass) {
          engine.drift(0, pass);  // or the engine would keep the sums that it has
          engine.evaluate(Want::potential);
        }
      }));
      seconds_a_pass = std::max(seconds / static_cast<double>(passes), 1e-9);
      return seconds;
    };
    const auto passes_within = [&](double seconds) {
      return std::max<std::int64_t>(std::llround(seconds / seconds_a_pass), 1);
    };
    const double count = bodies_.size();
    return {time_samples(take, passes_within, effort),
            {count * count, "interactions"},
            engine.inspect(Want::potential)};
  }

  Scene scene_;
  Want want_;
  gravity::Law law_;
  Bodies bodies_;
  std::vector<Influence> expected_;  // for an even sample of the bodies
};

}  // namespace

std::unique_ptr<Workload> make_gravity_workload(const Scene& scene, Want want) {
  return std::make_unique<GravityWorkload>(scene, want);
}

}  // namespace laplace
