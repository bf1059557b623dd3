// King's (1966) lowered isothermal sphere. Until it is scaled, lengths are in King radii, speeds in
// σ, and G is 1.
#include <numbers>

#include "sim/core/random.hpp"
#include "sim/gravity/models/curve.hpp"
#include "sim/gravity/models/models.hpp"

namespace laplace::gravity {
namespace {

// But for a factor, at that depth of the potential. The closed form cancels to nothing near the
// edge.
double king_density(double depth) {
  if (depth <= 0) return 0;
  double sum = 0;
  double term = depth * depth * std::sqrt(depth);
  for (int k = 0; term > 1e-17 * sum; term *= 2 * depth / (2 * k++ + 7)) sum += term;
  return sum;
}

struct KingProfile {
  Curve radius_within_mass;
  Curve depth_at_radius;
  double mass = 0;
  double energy = 0;  // potential
};

// Poisson's equation by Runge and Kutta, outwards in equal ratios until the depth is 0.
KingProfile solve_king_profile(double w0) {
  constexpr double step = 0.002;
  const double central = king_density(w0);
  // x is the depth, y the mass within, and z its potential energy.
  const auto slope = [&](double radius, Vec3 now) {
    const double shell = 9 * radius * radius * radius * king_density(now.x) / central;
    return Vec3{-now.y / radius, shell, -now.y * shell / radius};
  };
  double radius = 1e-4;
  Vec3 now{w0 - 1.5 * radius * radius, 3 * radius * radius * radius, 0};
  KingProfile profile;
  profile.radius_within_mass.add(0, 0);
  while (now.x > 0) {
    profile.radius_within_mass.add(now.y, radius);
    profile.depth_at_radius.add(radius, now.x);
    profile.mass = now.y;
    profile.energy = now.z;
    const double middle = radius * std::exp(step / 2);
    const Vec3 first = slope(radius, now);
    const Vec3 second = slope(middle, now + step / 2 * first);
    const Vec3 third = slope(middle, now + step / 2 * second);
    radius *= std::exp(step);
    now = now + step / 6 * (first + 2 * (second + third) + slope(radius, now + step * third));
  }
  return profile;
}

// By rejection from v² (exp(depth − v²/2) − 1).
double king_speed(double depth, Random& random) {
  // Since exp(x) − 1 ≤ x exp(x), and v² exp(−v²/2) ≤ 2/e.
  const double above_peak = std::exp(depth) * std::min(2 / std::numbers::e, depth * depth / 2);
  while (true) {
    const double speed = std::sqrt(2 * depth) * random.uniform();
    if (above_peak * random.uniform() < speed * speed * std::expm1(depth - speed * speed / 2))
      return speed;
  }
}

}  // namespace

Bodies sample_king(int count, Random& random, const BodySlab& slab, double w0) {
  const KingProfile profile = solve_king_profile(w0);
  const double virial_radius = profile.mass * profile.mass / (-2 * profile.energy);
  const double speed_unit = std::sqrt(profile.mass / virial_radius);
  SlabFiller bodies{slab};
  for (int i = 0; i < count; ++i) {
    const double radius = profile.radius_within_mass(profile.mass * random.uniform());
    const Vec3 position = radius / virial_radius * random.direction();
    const double speed = king_speed(profile.depth_at_radius(radius), random) / speed_unit;
    bodies.add(1.0 / count, position, speed * random.direction());
  }
  return std::move(bodies.kept);
}

}  // namespace laplace::gravity
