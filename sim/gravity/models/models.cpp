#include "sim/gravity/models/models.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/core/registry.hpp"

namespace laplace::gravity {
namespace {

// The share of the escape speed, by rejection from the distribution q² (1 - q²)^3.5.
double plummer_speed_share(Random& random) {
  constexpr double above_peak = 0.1;
  while (true) {
    const double share = random.uniform();
    if (above_peak * random.uniform() < share * share * std::pow(1 - share * share, 3.5)) {
      return share;
    }
  }
}

// In Hénon units: the energy is -1/4.
Bodies sample_plummer(int count, Random& random, const BodySlab& slab) {
  constexpr double scale = 3 * std::numbers::pi / 16;
  // Without a limit, the farthest of a million bodies would drag the centre of mass off the core.
  constexpr double mass_sampled = 0.9999;
  SlabFiller bodies{slab};
  for (int i = 0; i < count; ++i) {
    const double radius =
        scale / std::sqrt(std::pow(mass_sampled * random.uniform(), -2.0 / 3) - 1);
    const Vec3 position = radius * random.direction();
    const double speed = plummer_speed_share(random) * std::sqrt(2 / std::hypot(radius, scale));
    bodies.add(1.0 / count, position, speed * random.direction());
  }
  return std::move(bodies.kept);
}

// A uniform ball of radius 1, at rest. It falls to a point at t = pi / sqrt(8).
Bodies sample_cold_collapse(int count, Random& random, const BodySlab& slab) {
  SlabFiller bodies{slab};
  for (int i = 0; i < count; ++i) {
    const double radius = std::cbrt(random.uniform());
    bodies.add(1.0 / count, radius * random.direction(), {});
  }
  return std::move(bodies.kept);
}

// A uniform cube of side 2, at rest: the usual benchmark of tree codes.
Bodies sample_cube(int count, Random& random, const BodySlab& slab) {
  SlabFiller bodies{slab};
  for (int i = 0; i < count; ++i) {
    const Vec3 shares{random.uniform(), random.uniform(), random.uniform()};
    bodies.add(1.0 / count, 2 * shares - Vec3{1, 1, 1}, {});
  }
  return std::move(bodies.kept);
}

Bodies sample_usual_king(int count, Random& random, const BodySlab& slab) {
  return sample_king(count, random, slab, default_w0);
}

}  // namespace

std::span<const Model> models() {
  static constexpr std::array table{Model{"plummer", sample_plummer},
                                    Model{"hernquist", sample_hernquist},
                                    Model{"cold-collapse", sample_cold_collapse},
                                    Model{"galaxy", sample_galaxy, false},
                                    Model{"collision", sample_collision, false},
                                    Model{"cube", sample_cube},
                                    Model{"king", sample_usual_king}};
  return table;
}

Bodies make_model(std::string_view name, int count, std::int64_t seed, double g, double w0,
                  const BodySlab& slab) {
  Random random(static_cast<std::uint64_t>(seed));
  Bodies bodies = name == "king" ? sample_king(count, random, slab, w0)
                                 : find_row(models(), "model", name).sample(count, random, slab);
  std::iota(bodies.id.begin(), bodies.id.end(), slab.among(count).begin);
  bring_to_rest(bodies, *slab.ranks);
  for (Vec3& velocity : bodies.velocity) velocity = std::sqrt(g) * velocity;
  return bodies;
}

void make_barycentric(Bodies& bodies, const Ranks& ranks) {
  if (ranks.total(bodies.total_mass()) == 0)
    throw InputError("gravity.barycentric: the bodies have no mass, and so no centre of it");
  bring_to_rest(bodies, ranks);
}

Motion bring_to_rest(Bodies& bodies, const Ranks& ranks) {
  double mass = 0;
  Vec3 moment;
  Vec3 momentum;
  for (int i = 0; i < bodies.size(); ++i) {
    mass += bodies.mass[i];
    moment = moment + bodies.mass[i] * bodies.position[i];
    momentum = momentum + bodies.mass[i] * bodies.velocity[i];
  }
  mass = ranks.total(mass);
  moment = ranks.total(moment);
  momentum = ranks.total(momentum);
  for (int i = 0; i < bodies.size(); ++i) {
    bodies.position[i] = bodies.position[i] - (1 / mass) * moment;
    bodies.velocity[i] = bodies.velocity[i] - (1 / mass) * momentum;
  }
  return {(1 / mass) * moment, (1 / mass) * momentum};
}

}  // namespace laplace::gravity
