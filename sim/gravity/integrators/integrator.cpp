#include "sim/gravity/integrators/integrator.hpp"

#include <cmath>
#include <numbers>

#include "sim/gravity/integrators/splitting.hpp"
#include "sim/gravity/planets/time_scales.hpp"

namespace laplace::gravity {

IntegratorInfo::Make make_block_leapfrog;
IntegratorInfo::Make make_hermite;
IntegratorInfo::Make make_ias15;
IntegratorInfo::Make make_wisdom_holman;

namespace {

// From its modified Hamiltonian.
double leapfrog_precession(double eccentricity, double angle) {
  return std::numbers::pi / 8 * (4 + eccentricity * eccentricity) * angle * angle /
         std::pow(1 + eccentricity, 4);
}

// A fit to runs.
double yoshida4_precession(double eccentricity, double angle) {
  return 6 * std::pow(angle, 4) / std::pow(1 + eccentricity, 4.3);
}

std::vector<IntegratorInfo> built_in_integrators() {
  return {
      {.name = "leapfrog",
       .idea = "Kick, drift, kick: for clusters and galaxies, with softening.",
       .make = splitting(leapfrog_shares),
       .shares = leapfrog_shares,
       .false_precession = leapfrog_precession},
      {.name = "yoshida4",
       .idea = "Three leapfrogs, the middle one backwards: for smooth orbits.",
       .make = splitting(yoshida4_shares),
       .shares = yoshida4_shares,
       .order = 4,
       .false_precession = yoshida4_precession},
      {.name = "ias15",
       .idea = "Adaptive, and exact to rounding: for close encounters of few bodies.",
       .make = make_ias15,
       .chooses_steps = true,
       .needs_exact_forces = true,
       .needs_double = true,
       .host_bytes_per_body = 1000,
       .order = 15},
      {.name = "hermite",
       .idea = "Each body has its own step, and binaries are regularised: for star clusters.",
       .make = make_hermite,
       .has_individual_steps = true,
       .accuracy_key = "eta",
       .is_self_contained = true,
       .bodies_worth_a_gpu = 2048,
       .needs_exact_forces = true,
       .takes_relativity = false,
       .host_bytes_per_body = 500,
       .order = 4},
      {.name = "wisdom-holman",
       .idea = "Kepler orbits, with kicks from the other planets: for ages of a planetary system.",
       .make = make_wisdom_holman,
       .is_self_contained = true,
       .bodies_worth_a_gpu = 32768,
       .runs_ensembles_on_gpu = true,
       .needs_exact_forces = true,
       .needs_double = true,
       .takes_softening = false,
       .takes_fields = false,
       .host_bytes_per_body = 400,
       .suggest_dt = suggest_planetary_dt,
       .check_dt = check_planetary_dt},
      {.name = "block-leapfrog",
       .idea = "Leapfrog with shorter steps where it is dense: for cuspy galaxies, with a tree.",
       .make = make_block_leapfrog,
       .has_individual_steps = true,
       .accuracy_key = "step_angle",
       .needs_tree = true,
       .takes_relativity = false,
       .takes_collisions = false},
      {.name = "auto", .idea = "The one that suits the bodies."}};
}

}  // namespace

Registry<IntegratorInfo>& integrators() {
  static Registry<IntegratorInfo> registry("integrator", built_in_integrators());
  return registry;
}

}  // namespace laplace::gravity
