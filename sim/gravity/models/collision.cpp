// Two equal galaxies on a bound orbit that ends in a merger.
#include <cmath>

#include "sim/gravity/models/galaxy.hpp"
#include "sim/gravity/models/models.hpp"

namespace laplace::gravity {
namespace {

struct Pose {
  double tilt = 0;     // of the disc against the orbit's plane, about x
  double heading = 0;  // then about z
  Vec3 position;
  Vec3 velocity;
};

constexpr double galaxy_mass = 0.5;
// Against the lone galaxy. The softening that suits it grows alike, to 0.04.
constexpr double galaxy_size = 4.0 / 3;

Vec3 turn(Vec3 vector, const Pose& pose) {
  const Vec3 tilted{vector.x, vector.y * std::cos(pose.tilt) - vector.z * std::sin(pose.tilt),
                    vector.y * std::sin(pose.tilt) + vector.z * std::cos(pose.tilt)};
  return {tilted.x * std::cos(pose.heading) - tilted.y * std::sin(pose.heading),
          tilted.x * std::sin(pose.heading) + tilted.y * std::cos(pose.heading), tilted.z};
}

void add_galaxy(Bodies& bodies, int count, const Pose& pose, Random& random, const BodySlab& slab) {
  // These discs need last only until the first passage, and more halo bodies would veil the tails.
  // Unpaired, those few would push the galaxy onto a different orbit for every count and seed.
  Bodies galaxy = assemble_galaxy(count, count / 20 * 2, Pairing::mirrored, random, slab);
  bring_to_rest(galaxy, *slab.ranks);
  const double speed_scale = std::sqrt(galaxy_mass / galaxy_size);
  for (int i = 0; i < galaxy.size(); ++i) {
    bodies.add(galaxy_mass * galaxy.mass[i],
               pose.position + galaxy_size * turn(galaxy.position[i], pose),
               pose.velocity + speed_scale * turn(galaxy.velocity[i], pose));
  }
  bodies.type.insert(bodies.type.end(), galaxy.type.begin(), galaxy.type.end());
}

}  // namespace

Bodies sample_collision(int count, Random& random, const BodySlab& slab) {
  if (count == 1) return sample_galaxy(1, random, slab);
  // Both discs turn the way of the orbit, which draws out the longest tails. They pass at t = 10.
  constexpr Vec3 position{-2.85, 0.45, 0};
  constexpr Vec3 velocity{0.19, -0.149, 0};
  Bodies bodies;
  add_galaxy(bodies, count - count / 2, {0.25, 0, position, velocity}, random, slab);
  add_galaxy(bodies, count / 2, {-0.6, 0.1, -1 * position, -1 * velocity}, random,
             slab.from(count - count / 2));
  return bodies;
}

}  // namespace laplace::gravity
