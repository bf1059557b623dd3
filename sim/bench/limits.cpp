#include "sim/bench/limits.hpp"

#include <algorithm>
#include <cmath>

#include "sim/bench/heat_problem.hpp"

namespace laplace {

// N bodies serve N² pairs, so memory sets no limit.
Demand gravity_demand(std::string_view kernel, Precision precision, gravity::Want want) {
  // Three differences, three FMAs and the rsqrt, which a double must refine.
  const double separation = precision == Precision::float32 ? 7 : 11;
  // The inverse cubed; then for each body that is pulled, a product with the mass and three FMAs.
  const double cube = want == gravity::Want::potential ? 0 : 2;
  const double force = want == gravity::Want::potential ? 1 : 4;
  const double interactions = kernel == "symmetric" ? 2 : 1;
  return {.instructions = (separation + cube) / interactions + force, .rsqrts = 1 / interactions};
}

Demand heat_demand(const heat::Settings& settings, Precision precision, int steps_per_pass) {
  const bool has_materials = !settings.regions.empty();
  const double flat_instructions = has_materials ? 7 : 5;
  // A pass reads each cell, its material and its source once, and writes the cell once.
  const auto pass_bytes = static_cast<double>((is_heated(settings) ? 3 : 2) * bytes_of(precision) +
                                              (has_materials ? 1 : 0));
  return {.instructions = settings.dimensions() == 3 ? 10 : flat_instructions,
          .bytes = pass_bytes / steps_per_pass};
}

RateLimit least_limit(const Demand& demand, const Ceilings& ceilings, Precision precision) {
  const double fma = precision == Precision::float32 ? ceilings.fma_single : ceilings.fma_double;
  // What is not needed divides to infinity.
  return std::ranges::min({RateLimit{fma / demand.instructions, "instructions"},
                           RateLimit{ceilings.rsqrt.value_or(INFINITY) / demand.rsqrts, "rsqrt"},
                           RateLimit{ceilings.bandwidth / demand.bytes, "memory"}},
                          {}, &RateLimit::rate);
}

}  // namespace laplace
