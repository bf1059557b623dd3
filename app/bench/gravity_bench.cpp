#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/bench/bench.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/random.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/models.hpp"

namespace laplace::app {
namespace {

using gravity::Bodies;

// With equal masses a kernel could skip a multiplication that real data needs.
Bodies cluster_of_unequal_masses(int count) {
  Bodies bodies = gravity::make_model("plummer", count, 1);
  Random random(2);
  for (double& mass : bodies.mass) mass *= 0.5 + random.uniform();
  return bodies;
}

// Shares no code with the kernels. The carry keeps a million terms accurate to the last digit.
Vec3 reference_acceleration(const Bodies& bodies, int target, double softening) {
  Vec3 sum;
  Vec3 carry;
  for (int j = 0; j < bodies.size(); ++j) {
    const Vec3 apart = bodies.position[j] - bodies.position[target];
    const double squared = dot(apart, apart) + softening * softening;
    const Vec3 term = bodies.mass[j] / (squared * std::sqrt(squared)) * apart - carry;
    const Vec3 next = sum + term;
    carry = (next - sum) - term;
    sum = next;
  }
  return sum;
}

double force_error(const Bodies& bodies, gravity::Law law, const Placement& placement,
                   const Pacing& pacing) {
  const auto engine = make_engine(bodies, law, placement, pacing);
  engine->timed([&] { engine->evaluate(gravity::Want::acceleration); });
  const std::vector<gravity::Influence> found = engine->influences();

  const int sample = std::min(bodies.size(), 512);
  std::vector<double> errors(sample);
  std::vector<double> sizes(sample);
  parallel_for(sample, default_thread_count(), [&](std::int64_t k) {
    const auto i = static_cast<int>(k * (bodies.size() - 1) / std::max(sample - 1, 1));
    const Vec3 expected = reference_acceleration(bodies, i, law.softening);
    const Vec3 error = found[i].acceleration - expected;
    errors[k] = dot(error, error);
    sizes[k] = dot(expected, expected);
  });
  const double size = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  return std::sqrt(std::accumulate(errors.begin(), errors.end(), 0.0) / (size > 0 ? size : 1));
}

}  // namespace

Measurement bench_gravity(const Scene& scene, const Placement& placement, const Effort& effort) {
  Bodies bodies = cluster_of_unequal_masses(scene.gravity()->n);
  const double error = force_error(bodies, scene.gravity()->law(), placement, effort.pacing);
  // A known energy spares the pass that would measure it.
  Simulation simulation(scene, {.matter = std::move(bodies), .initial_energy = -0.25}, placement,
                        effort.pacing);
  Measurement found = time_steps(simulation, effort);
  found.error = error;
  return found;
}

}  // namespace laplace::app
