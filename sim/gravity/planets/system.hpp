// What the maps of a planetary system share.
#pragma once

#include <span>

#include "sim/gravity/kepler.hpp"
#include "sim/gravity/relativity.hpp"

namespace laplace::gravity {

// Within so many Hill radii of a planet, its pull is no small kick.
inline constexpr double encounter_hill_radii = 3;

struct Planet {
  double gm = 0;
  double radius = 0;  // 0 unless bodies may collide
  double hill = 0;    // its Hill radius, over its distance from the star

  LAPLACE_PORTABLE double reach(Vec3 position) const {
    return encounter_hill_radii * hill * length(position);
  }
};

struct PlanetarySystem {
  Planet star;
  std::vector<Planet> planets;  // from the inside out
  double relativistic_length = 0;
  double tolerance = 0;  // of close encounters
  int threads = 1;

  int size() const { return static_cast<int>(planets.size()); }
};

struct Dynamics;

// The star and the planets are those places among the bodies.
PlanetarySystem describe_system(const Bodies& bodies, int star, const std::vector<int>& planets,
                                const Dynamics& dynamics);

// All about the star.
Motion centre_of_mass(const PlanetarySystem& system, std::span<const Motion> planets);

// The least number makes a body's pull on itself 0.
template <class Vector>
LAPLACE_PORTABLE ScalarOf<Vector> strength_of_pull(const Vector& apart, double gm) {
  const auto square = dot(apart, apart) + 1e-100;
  return gm / (square * square_root(square));
}

// Towards a body at `apart`.
template <class Vector>
LAPLACE_PORTABLE Vector newtonian_pull(const Vector& apart, double gm) {
  return strength_of_pull(apart, gm) * apart;
}

// The star's pull at that place about it, for each unit of its G M. `k` is that of relativity.
template <class Vector>
LAPLACE_PORTABLE Vector stellar_pull(const Vector& position, double k) {
  const auto inverse = 1 / square_root(dot(position, position));
  return (-(inverse * inverse * inverse) * (1 + 2 * k * inverse)) * position;
}

// Whether two bodies about the star may come within `reach` in that time, ahead or back. Straight
// lines alone would also bring bodies on orbits far apart together.
LAPLACE_PORTABLE bool may_meet(const Motion& a, const Motion& b, double reach, double horizon) {
  if (!(least_square(a - b, -horizon, horizon) < reach * reach)) return false;
  const auto climb = [](const Motion& of) {
    return std::abs(dot(of.position, of.velocity)) / length(of.position);
  };
  return std::abs(length(a.position) - length(b.position)) <
         reach + horizon * (climb(a) + climb(b));
}

// Below 0 if the orbit about the star dips within `radius`.
LAPLACE_PORTABLE double clearance_of_star(const Motion& motion, double gm, double radius) {
  const Vec3 pole = cross(motion.position, motion.velocity);
  const double speed_square =
      dot(motion.velocity, motion.velocity) - 2 * gm / length(motion.position);
  return dot(pole, pole) - radius * (radius * speed_square + 2 * gm);
}

// Within a step of `dt`.
LAPLACE_PORTABLE bool may_hit_star(const Motion& motion, double gm, double radius, double dt) {
  if (radius == 0 || clearance_of_star(motion, gm, 1.5 * radius) > 0) return false;
  const double r = length(motion.position);
  return r < 1.5 * radius + 3 * dt * (length(motion.velocity) + dt * gm / (r * r));
}

// The planets in lanes, with vacant ones to fill the last.
class PlanetLanes {
 public:
  explicit PlanetLanes(std::span<const Motion> motions);

  Motion get(int i) const { return blocks[i / lane_count].get(i % lane_count); }
  void set(int i, const Motion& motion) { blocks[i / lane_count].set(i % lane_count, motion); }
  std::vector<Motion> all() const;

  int count;
  std::vector<MotionLanes<Vec3>> blocks;
};

// The pull of all planets on each. Only the positions matter.
void sum_mutual_pulls(const PlanetarySystem& system, const PlanetLanes& at,
                      std::vector<Lanes<Vec3>>& pulls);

}  // namespace laplace::gravity
