#include "sim/gravity/models/disc.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace laplace::gravity {
namespace {

using std::numbers::pi;

double surface_density(const DiscShape& shape, double radius) {
  const double reach = shape.edge / shape.scale;
  const double share_kept = 1 - (1 + reach) * std::exp(-reach);
  return shape.mass * std::exp(-radius / shape.scale) /
         (2 * pi * shape.scale * shape.scale * share_kept);
}

// The squared angular speed that the disc's own pull asks for, summed over rings. Two of its bodies
// differ in z by `height` on average, so the rings are put that far off the plane.
double own_spin_squared(const DiscShape& shape, double softening, double radius) {
  constexpr int ring_count = 80;
  constexpr int arc_count = 128;  // on half a ring
  std::array<double, arc_count> cosines{};
  for (int k = 0; k < arc_count; ++k) cosines[k] = std::cos(pi * (k + 0.5) / arc_count);
  const double width = shape.edge / ring_count;
  const double off_plane = shape.height * shape.height + softening * softening;
  double pull = 0;
  for (int k = 0; k < ring_count; ++k) {
    const double ring = (k + 0.5) * width;
    const double arc_mass = 2 * pi * ring * width * surface_density(shape, ring) / arc_count;
    for (const double cosine : cosines) {
      const double squared = radius * radius + ring * ring - 2 * radius * ring * cosine + off_plane;
      pull += arc_mass * (radius - ring * cosine) / (squared * std::sqrt(squared));
    }
  }
  return pull / radius;
}

// What the galaxy's pull means for nearly circular orbits at one radius.
struct Ring {
  double radius = 0;
  double round_spin_squared = 0;  // the part that is due to the bulge and the halo
  double spin_squared = 0;
  double epicycle_squared = 0;
};

// d ln(value) / d ln(radius), from the rings on either side.
double log_slope(const std::vector<Ring>& rings, int k, double Ring::* value) {
  const Ring& inner = rings[std::max(k - 1, 0)];
  const Ring& outer = rings[std::min(k + 1, static_cast<int>(rings.size()) - 1)];
  return std::log(outer.*value / inner.*value) / std::log(outer.radius / inner.radius);
}

std::vector<Ring> tabulate_rings(const DiscShape& shape, double softening,
                                 const Function& round_pull) {
  constexpr int count = 64;
  std::vector<Ring> rings;
  for (const double radius : geometric_series(0.02 * shape.scale, shape.edge, count)) {
    const double distance = std::hypot(radius, shape.height);
    const double round = round_pull(distance) / distance;
    rings.push_back({radius, round, round + own_spin_squared(shape, softening, radius)});
  }
  for (int k = 0; k < count; ++k) {
    rings[k].epicycle_squared =
        rings[k].spin_squared * (4 + log_slope(rings, k, &Ring::spin_squared));
  }
  return rings;
}

}  // namespace

Distribution DiscShape::radii() const {
  return {geometric_series(1e-3 * scale, edge, 2048),
          [&](double radius) { return radius * std::exp(-radius / scale); }};
}

Disc::Disc(const DiscShape& shape, double softening, const Function& round_pull)
    : shape_(shape), radii_(shape.radii()) {
  const std::vector<Ring> rings = tabulate_rings(shape, softening, round_pull);
  for (int k = 0; k < static_cast<int>(rings.size()); ++k) {
    const Ring& ring = rings[k];
    const double density = surface_density(shape, ring.radius);
    const double radial = shape.toomre_q * 3.36 * density / std::sqrt(ring.epicycle_squared);
    const double forward_to_radial = ring.epicycle_squared / (4 * ring.spin_squared);  // squared
    radial_spread_.add(ring.radius, radial);
    forward_spread_.add(ring.radius, radial * std::sqrt(forward_to_radial));

    // Asymmetric drift: pressure, which goes as density³ / epicycle², bears part of the weight.
    const double pressure_slope =
        -3 * ring.radius / shape.scale - log_slope(rings, k, &Ring::epicycle_squared);
    const double mean_squared = ring.spin_squared * ring.radius * ring.radius +
                                radial * radial * (1 - forward_to_radial + pressure_slope);
    mean_speed_.add(ring.radius, std::sqrt(std::max(mean_squared, 0.0)));

    // The sheet's own weight, which softening lessens, and the pull of the bulge and the halo.
    const double felt = shape.height / std::hypot(shape.height, softening);
    const double mean_z_squared = std::pow(pi * shape.height, 2) / 12;
    vertical_spread_.add(ring.radius, std::sqrt(felt * pi * density * shape.height +
                                                ring.round_spin_squared * mean_z_squared));
  }
}

void Disc::add_to(SlabFiller& bodies, int count, Random& random) const {
  constexpr Vec3 up{0, 0, 1};
  for (int i = 0; i < count; ++i) {
    const double radius = radii_.quantile(random.uniform());
    const double angle = random.angle();
    const Vec3 outward{std::cos(angle), std::sin(angle), 0};
    const double z = shape_.height * std::atanh(2 * random.uniform() - 1);
    const Vec3 noise{random.normal(), random.normal(), random.normal()};
    const double forward_speed = mean_speed_(radius) + forward_spread_(radius) * noise.y;
    bodies.add(shape_.mass / count, radius * outward + z * up,
               radial_spread_(radius) * noise.x * outward + forward_speed * cross(up, outward) +
                   vertical_spread_(radius) * noise.z * up);
  }
}

}  // namespace laplace::gravity
