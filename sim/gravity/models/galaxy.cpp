// A disc, a bulge and a halo, in equilibrium in their common potential.
#include "sim/gravity/models/galaxy.hpp"

#include <algorithm>
#include <cmath>

#include "sim/gravity/models/disc.hpp"
#include "sim/gravity/models/models.hpp"
#include "sim/gravity/models/shells.hpp"

namespace laplace::gravity {
namespace {

// Gadget's numbers.
constexpr std::int32_t halo_type = 1;
constexpr std::int32_t disc_type = 2;
constexpr std::int32_t bulge_type = 3;

// The disc is heavy enough to grow arms and too light for a strong bar. The bulge, and not the
// halo, holds most of the mass inside it, since the halo's few bodies give a restless pull.
constexpr DiscShape disc_shape{
    .mass = 0.15, .scale = 0.3, .height = 0.03, .edge = 1.8, .toomre_q = 1.5};
constexpr SpheroidShape bulge_shape{.mass = 0.3, .scale = 0.2, .taper = 0.3};
constexpr SpheroidShape halo_shape{.mass = 0.55, .scale = 15, .taper = 2.6};

// The softening that the velocities are made for. Without allowing for it, the centre would swell.
constexpr double softening = 0.03;

struct Components {
  Disc disc;
  Spheroid bulge;
  Spheroid halo;
};

Components balance_components() {
  Shells shells(softening);
  const auto pull = [&](double radius) { return shells.inward_pull(radius); };
  shells.add(bulge_shape.mass, bulge_shape.radii());
  shells.add(halo_shape.mass, halo_shape.radii());
  const Disc disc(disc_shape, softening, pull);
  // The spheroids feel the disc as if it were spread over spheres.
  shells.add(disc_shape.mass, disc_shape.radii());
  return {disc, {bulge_shape, pull}, {halo_shape, pull}};
}

struct Counts {
  int disc = 0;
  int bulge = 0;
  int halo = 0;
};

Counts share_bodies(int count, int wanted_in_halo) {
  // Just under 0.4% of the galaxy and 8 times the mean, unless even equal bodies weigh more.
  const double heaviest = std::clamp(0.00399, 1.0 / count, 7.9 / count);
  const int halo =
      std::max(wanted_in_halo, static_cast<int>(std::ceil(halo_shape.mass / heaviest)));
  const int rest = count - halo;
  const int fewest_in_bulge = static_cast<int>(std::ceil(bulge_shape.mass / heaviest));
  const int bulge = std::min(std::max(rest / 5, fewest_in_bulge), rest);
  return {rest - bulge, bulge, halo};
}

}  // namespace

Bodies assemble_galaxy(int count, int wanted_in_halo, Pairing halo_pairing, Random& random,
                       const BodySlab& slab) {
  static const Components components = balance_components();
  const Counts counts = share_bodies(count, wanted_in_halo);
  SlabFiller filler{slab};
  Bodies& bodies = filler.kept;
  components.disc.add_to(filler, counts.disc, random);
  bodies.type.resize(bodies.size(), disc_type);
  components.bulge.add_to(filler, counts.bulge, Pairing::none, random);
  bodies.type.resize(bodies.size(), bulge_type);
  components.halo.add_to(filler, counts.halo, halo_pairing, random);
  bodies.type.resize(bodies.size(), halo_type);

  // The very smallest galaxies lack a component, so the others take its mass.
  const double present = (counts.disc > 0 ? disc_shape.mass : 0) +
                         (counts.bulge > 0 ? bulge_shape.mass : 0) + halo_shape.mass;
  for (double& mass : bodies.mass) mass /= present;
  return std::move(bodies);
}

Bodies sample_galaxy(int count, Random& random, const BodySlab& slab) {
  // Fewer and heavier halo bodies would heat the disc within a few turns.
  return assemble_galaxy(count, std::max(count / 10, std::min(count / 10 * 3, 1800)), Pairing::none,
                         random, slab);
}

}  // namespace laplace::gravity
