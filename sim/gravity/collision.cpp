// Two rotating discs on a bound orbit that ends in a merger.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/core/random.hpp"
#include "sim/gravity/models.hpp"

namespace laplace::gravity {
namespace {

// A galaxy of mass 1 is a Kuzmin disc in a Plummer spheroid. A cold disc alone would break into
// clumps within a turn. Most of the mass is in the spheroid, and most of the bodies in the disc.
constexpr double disc_mass = 0.22;
constexpr double disc_share_of_bodies = 0.85;
constexpr double disc_scale = 0.5;
constexpr double disc_edge = 1.5;
constexpr double disc_thickness = 0.02;
constexpr double spheroid_scale = 0.55;
constexpr double spheroid_edge = 2.5;

double cube(double value) {
  return value * value * value;
}

// The squared angular speed of a circular orbit in the disc's plane.
double spin_squared(double radius) {
  return disc_mass / cube(std::hypot(radius, disc_scale)) +
         (1 - disc_mass) / cube(std::hypot(radius, spheroid_scale));
}

void add_disc_body(Bodies& bodies, double mass, Random& random) {
  // Each body has an edge of its own, so that the disc fades out.
  const double edge = disc_edge * (0.6 + 0.8 * random.uniform());
  const double inside_edge = 1 - disc_scale / std::hypot(edge, disc_scale);
  const double outside = 1 - inside_edge * random.uniform();
  const double radius = disc_scale * std::sqrt(1 / (outside * outside) - 1);
  const double angle = random.angle();
  const Vec3 outward{std::cos(angle), std::sin(angle), 0};
  const Vec3 forward{-outward.y, outward.x, 0};

  // Random motion of 1.1 times Toomre's limit lets arms grow, but not clumps.
  const double spin = std::sqrt(spin_squared(radius));
  const double density =
      disc_mass * disc_scale /
      (2 * std::numbers::pi * inside_edge * cube(std::hypot(radius, disc_scale)));
  const double spread = 1.1 * 3.36 * density / (1.7 * spin);
  const double vertical_spread = std::sqrt(std::numbers::pi * density * disc_thickness);
  const Vec3 noise{random.normal(), random.normal(), random.normal()};
  bodies.add(mass, radius * outward + Vec3{0, 0, disc_thickness * random.normal()},
             spread * noise.x * outward + (spin * radius + 0.8 * spread * noise.y) * forward +
                 Vec3{0, 0, vertical_spread * noise.z});
}

void add_spheroid_body(Bodies& bodies, double mass, Random& random) {
  const double inside_edge = cube(spheroid_edge / std::hypot(spheroid_edge, spheroid_scale));
  const double radius =
      spheroid_scale / std::sqrt(std::pow(inside_edge * random.uniform(), -2.0 / 3) - 1);
  const double depth = 1 / std::hypot(radius, spheroid_scale);
  Vec3 velocity;
  do {
    velocity = std::sqrt(depth / 6) * Vec3{random.normal(), random.normal(), random.normal()};
  } while (dot(velocity, velocity) > 1.6 * depth);  // nothing near the escape speed
  bodies.add(mass, radius * random.direction(), velocity);
}

Bodies sample_galaxy(int count, Random& random) {
  const int in_disc = static_cast<int>(disc_share_of_bodies * count);
  const double spheroid_mass = in_disc > 0 ? 1 - disc_mass : 1;
  Bodies bodies;
  for (int i = 0; i < in_disc; ++i) add_disc_body(bodies, disc_mass / in_disc, random);
  for (int i = in_disc; i < count; ++i) {
    add_spheroid_body(bodies, spheroid_mass / (count - in_disc), random);
  }
  bring_to_rest(bodies);
  return bodies;
}

Vec3 tilt_about_x(Vec3 vector, double angle) {
  return {vector.x, vector.y * std::cos(angle) - vector.z * std::sin(angle),
          vector.y * std::sin(angle) + vector.z * std::cos(angle)};
}

// Halving the mass slows every orbit by sqrt(2).
void add_galaxy(Bodies& bodies, const Bodies& galaxy, double tilt, Vec3 position, Vec3 velocity) {
  for (int i = 0; i < galaxy.size(); ++i) {
    bodies.add(galaxy.mass[i] / 2, position + tilt_about_x(galaxy.position[i], tilt),
               velocity + std::sqrt(0.5) * tilt_about_x(galaxy.velocity[i], tilt));
  }
}

}  // namespace

Bodies sample_collision(int count, Random& random) {
  if (count == 1) return sample_galaxy(1, random);
  // Both discs turn the way of the orbit, which draws out the longest tails.
  constexpr Vec3 position{2.1, -0.6, 0};
  constexpr Vec3 velocity{-0.215, 0.235, 0};
  Bodies bodies;
  add_galaxy(bodies, sample_galaxy(count - count / 2, random), 0.15, position, velocity);
  add_galaxy(bodies, sample_galaxy(count / 2, random), -0.7, -1 * position, -1 * velocity);
  return bodies;
}

}  // namespace laplace::gravity
