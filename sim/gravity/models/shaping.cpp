#include "sim/gravity/models/shaping.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/engine.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/gravity/models/models.hpp"

namespace laplace::gravity {
namespace {

// A stretch on which the number of stars for each unit of mass is weight · m^-slope.
struct PowerLaw {
  double low;
  double high;
  double slope;
  double weight;

  double stars_below(double mass) const {
    return weight * (std::pow(mass, 1 - slope) - std::pow(low, 1 - slope)) / (1 - slope);
  }
  double mass_above(double stars) const {
    return std::pow(std::pow(low, 1 - slope) + stars * (1 - slope) / weight, 1 / (1 - slope));
  }
};

// Salpeter 1955, and Kroupa 2001 with weights that join its three stretches.
std::vector<PowerLaw> laws_within_range(const Shaping& shaping) {
  std::vector<PowerLaw> laws{
      {0, 0.08, 0.3, 1 / 0.08}, {0.08, 0.5, 1.3, 1}, {0.5, INFINITY, 2.3, 0.5}};
  if (shaping.masses == MassFunction::salpeter) laws = {{0, INFINITY, 2.35, 1}};
  for (PowerLaw& law : laws) {
    law.low = std::max(law.low, shaping.mass_range[0]);
    law.high = std::min(law.high, shaping.mass_range[1]);
  }
  std::erase_if(laws, [](const PowerLaw& law) { return law.low >= law.high; });
  return laws;
}

// Always on the CPU, so that the bodies do not depend on where they will run.
double potential_energy(const Bodies& bodies, double g, const Ranks& ranks) {
  constexpr int most_summed_exactly = 65536;
  const bool is_exact = ranks.total(bodies.size()) <= most_summed_exactly;
  const Law law{.g = g, .theta = is_exact ? 0 : 0.3};
  refuse_coincident_bodies(bodies, law);
  Placement placement{.ranks = &ranks, .divides_bodies = ranks.are_several()};
  placement.kernel =
      kernel_table().find(is_exact && !ranks.are_several() ? "cpu-simd" : "cpu-tree");
  placement.threads = ranks.are_several() ? ranks.seat().threads : default_thread_count();
  const auto engine = make_engine(bodies, law, placement);
  engine->timed([&] { engine->evaluate(Want::potential); });
  return engine->totals().potential;
}

void scale_about_origin(Bodies& bodies, const Shaping& shaping, double g, const Ranks& ranks) {
  const double total = ranks.total(bodies.total_mass());
  const double heavier = shaping.mass.value_or(total) / total;
  double larger = 1;
  double faster_squared = heavier;
  if (shaping.radius || shaping.virial_ratio) {
    const double potential = potential_energy(bodies, g, ranks);
    if (!(potential < 0)) throw InputError("a radius or a virial_ratio needs two bodies with mass");
    if (shaping.radius) larger = *shaping.radius / (g * total * total / (-2 * potential));
    faster_squared = heavier / larger;
    double twice_kinetic = 0;
    for (int i = 0; i < bodies.size(); ++i)
      twice_kinetic += bodies.mass[i] * dot(bodies.velocity[i], bodies.velocity[i]);
    twice_kinetic = ranks.total(twice_kinetic);
    if (twice_kinetic == 0 && shaping.virial_ratio > 0)
      throw InputError(
          "the bodies are at rest, so no scaling of their speeds gives that virial_ratio");
    if (shaping.virial_ratio && twice_kinetic > 0)
      faster_squared *= *shaping.virial_ratio * -potential / twice_kinetic;
  }
  for (double& mass : bodies.mass) mass *= heavier;
  for (Vec3& position : bodies.position) position = larger * position;
  for (Vec3& velocity : bodies.velocity) velocity = std::sqrt(faster_squared) * velocity;
}

}  // namespace

void draw_masses(Bodies& bodies, const Shaping& shaping, std::int64_t seed,
                 std::optional<double> solar_mass, const BodySlab& slab) {
  const Ranks& ranks = *slab.ranks;
  if (shaping.masses == MassFunction::equal) return;
  // Numbers of their own, so that a body's mass has nothing to do with its place.
  Random random(~static_cast<std::uint64_t>(seed));
  for (int skipped = 0; skipped < slab.kept.begin && bodies.size() > 0; ++skipped) random.uniform();
  const std::vector<PowerLaw> laws = laws_within_range(shaping);
  double all_stars = 0;
  for (const PowerLaw& law : laws) all_stars += law.stars_below(law.high);
  const double before = ranks.total(bodies.total_mass());
  for (double& mass : bodies.mass) {
    double stars = random.uniform() * all_stars;
    auto law = laws.begin();
    for (; law + 1 != laws.end() && stars > law->stars_below(law->high); ++law)
      stars -= law->stars_below(law->high);
    mass = std::clamp(law->mass_above(stars), law->low, law->high);
  }
  const double unit = solar_mass.value_or(before / ranks.total(bodies.total_mass()));
  for (double& mass : bodies.mass) mass *= unit;
  const double faster = std::sqrt(ranks.total(bodies.total_mass()) / before);
  for (Vec3& velocity : bodies.velocity) velocity = faster * velocity;
  bring_to_rest(bodies, ranks);
}

void scale_and_place(Bodies& bodies, const Shaping& shaping, double g, const Ranks& ranks) {
  if (shaping.body_radius) bodies.radius.assign(bodies.size(), *shaping.body_radius);
  Vec3 position = shaping.position;
  Vec3 velocity = shaping.velocity;
  if (shaping.mass || shaping.radius || shaping.virial_ratio) {
    if (ranks.total(bodies.total_mass()) == 0)
      throw InputError("bodies without mass cannot be scaled");
    const Motion centre = bring_to_rest(bodies, ranks);
    position = position + centre.position;
    velocity = velocity + centre.velocity;
    scale_about_origin(bodies, shaping, g, ranks);
  } else if (position == Vec3{} && velocity == Vec3{}) {
    return;
  }
  for (Vec3& own : bodies.position) own = own + position;
  for (Vec3& own : bodies.velocity) own = own + velocity;
}

}  // namespace laplace::gravity
