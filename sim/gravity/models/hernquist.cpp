// Hernquist's (1990) sphere, with isotropic velocities.
#include <cmath>

#include "sim/gravity/models/halton.hpp"
#include "sim/gravity/models/isotropic_speeds.hpp"
#include "sim/gravity/models/models.hpp"

namespace laplace::gravity {
namespace {

// In Hénon units: the energy is -1/4.
constexpr double scale_radius = 1.0 / 3;
// 99.8% of the endless sphere's mass is inside.
constexpr double cut_radius = 1000 * scale_radius;

double depth(double radius) {
  return 1 / (radius + scale_radius);
}

// The integral of 128 q⁴ (1 - q²)^1.5 from 0. The closed form's terms cancel for loosely bound
// bodies, so those take a power series.
double distribution_numerator(double q) {
  const double q2 = q * q;
  if (q2 > 0.25) {
    return 3 * std::asin(q) + q * std::sqrt(1 - q2) * (1 - 2 * q2) * (8 * q2 * q2 - 8 * q2 - 3);
  }
  double sum = 0;
  double term = 128 * q2 * q2 * q;
  for (int k = 0; k < 24; ++k) {
    sum += term / (2 * k + 5);
    term *= q2 * (k - 1.5) / (k + 1);
  }
  return sum;
}

double phase_density(double binding) {
  const double q2 = scale_radius * binding;
  return distribution_numerator(std::sqrt(q2)) / std::pow(1 - q2, 2.5);
}

// The mass within r is (r / (r + scale))².
double radius_enclosing(double share) {
  const double root = std::sqrt(share) * cut_radius / (cut_radius + scale_radius);
  return scale_radius * root / (1 - root);
}

}  // namespace

Bodies sample_hernquist(int count, Random& random, const BodySlab& slab) {
  static const IsotropicSpeeds speeds(1e-4 * scale_radius, cut_radius, depth, phase_density);
  SlabFiller bodies{slab};
  Halton<2> mass_share(random);
  Vec3 position;
  for (int i = 0; i < count; ++i) {
    // In opposite pairs, or the farthest bodies would drag the centre of mass off the cusp.
    position =
        i % 2 == 0 ? radius_enclosing(mass_share.next()) * random.direction() : -1 * position;
    const double speed = speeds.quantile(length(position), random.uniform());
    bodies.add(1.0 / count, position, speed * random.direction());
  }
  return std::move(bodies.kept);
}

}  // namespace laplace::gravity
