#include "sim/gravity/models/spheroid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "sim/gravity/models/halton.hpp"

namespace laplace::gravity {
namespace {

double innermost(const SpheroidShape& shape) {
  return 0.01 * shape.scale;
}

// The taper has cut the density by a factor of 200,000 here.
double edge(const SpheroidShape& shape) {
  return 3.5 * shape.taper;
}

// To any scale.
double density(const SpheroidShape& shape, double radius) {
  return std::exp(-std::pow(radius / shape.taper, 2)) /
         (radius * std::pow(radius + shape.scale, 3));
}

double density_gradient(const SpheroidShape& shape, double radius) {
  return -density(shape, radius) *
         (1 / radius + 3 / (radius + shape.scale) + 2 * radius / (shape.taper * shape.taper));
}

struct Level {
  double radius = 0;
  double depth = 0;  // minus the potential
  double slope = 0;  // of the density against the depth
};

// From the outside in, so that the depth rises.
std::vector<Level> tabulate_levels(const SpheroidShape& shape, const Function& pull) {
  constexpr double beyond_all_mass = 100;
  std::vector<Level> levels;
  double outer = beyond_all_mass;
  double depth = outer * pull(outer);
  for (const double radius : geometric_series(outer, innermost(shape), 600)) {
    depth += (outer - radius) * pull(std::sqrt(outer * radius));
    levels.push_back({radius, depth, -density_gradient(shape, radius) / pull(radius)});
    outer = radius;
  }
  return levels;
}

// Eddington's formula, to any scale. The slope is taken as straight between levels, which lets the
// integral's singular end be done exactly.
double phase_density(const std::vector<Level>& levels, int last) {
  const auto root = [&](int k) { return std::sqrt(levels[last].depth - levels[k].depth); };
  double sum = 0;
  for (int k = 0; k < last; ++k) {
    sum += (levels[k + 1].slope - levels[k].slope) / (root(k) + root(k + 1));
  }
  return std::max(sum, 0.0);
}

IsotropicSpeeds equilibrium_speeds(const SpheroidShape& shape, const Function& pull) {
  const std::vector<Level> levels = tabulate_levels(shape, pull);
  const int count = static_cast<int>(levels.size());
  Curve at_binding;
  for (int k = 0; k < count; ++k) at_binding.add(levels[k].depth, phase_density(levels, k));
  Curve depth;
  for (int k = count - 1; k >= 0; --k) depth.add(levels[k].radius, levels[k].depth);
  return {innermost(shape), edge(shape), depth, at_binding};
}

// Equal areas of the unit square give equal solid angles.
Vec3 direction_at(double up, double around) {
  const double across = 2 * std::sqrt(up * (1 - up));
  const double angle = 2 * std::numbers::pi * around;
  return {across * std::cos(angle), across * std::sin(angle), 2 * up - 1};
}

// At a given cosine to `axis`, and anywhere around it.
Vec3 direction_from(Vec3 axis, double cosine, Random& random) {
  const Vec3 sideways = cross(axis, random.direction());
  return cosine * axis + std::sqrt(1 - cosine * cosine) / length(sideways) * sideways;
}

// What chance leaves of it would carry the spheroid off the disc.
void remove_drift(std::span<Vec3> velocities, double count, const Ranks& ranks) {
  Vec3 drift;
  for (const Vec3& velocity : velocities) drift = drift + (1 / count) * velocity;
  drift = ranks.total(drift);
  for (Vec3& velocity : velocities) velocity = velocity - drift;
}

}  // namespace

Distribution SpheroidShape::radii() const {
  return {geometric_series(0.01 * innermost(*this), edge(*this), 2048),
          [&](double radius) { return radius * radius * density(*this, radius); }};
}

Spheroid::Spheroid(const SpheroidShape& shape, const Function& pull)
    : mass_(shape.mass), radii_(shape.radii()), speeds_(equilibrium_speeds(shape, pull)) {}

void Spheroid::add_to(SlabFiller& bodies, int count, Pairing pairing, Random& random) const {
  const int first = bodies.count;
  const int first_kept = bodies.kept.size();
  // A few independent bodies would make a lumpy halo that shakes the disc. The first three numbers
  // decide how a body's radius changes, so they get the most even bases.
  Halton<2> mass_share(random);
  Halton<3> speed_share(random);
  Halton<5> outwardness(random);
  Halton<7> up(random);
  Halton<11> around(random);
  while (bodies.count < first + count) {
    const double radius = radii_.quantile(mass_share.next());
    const Vec3 outward = direction_at(up.next(), around.next());
    const Vec3 position = radius * outward;
    const Vec3 velocity = speeds_.quantile(radius, speed_share.next()) *
                          direction_from(outward, 2 * outwardness.next() - 1, random);
    bodies.add(mass_ / count, position, velocity);
    if (pairing == Pairing::mirrored && bodies.count < first + count) {
      bodies.add(mass_ / count, -1 * position, -1 * velocity);
    }
  }
  remove_drift(std::span(bodies.kept.velocity).subspan(first_kept), count, *bodies.slab.ranks);
}

}  // namespace laplace::gravity
