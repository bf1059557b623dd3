#include "sim/gravity/diagnostics/checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/gravity/models/models.hpp"

namespace laplace::gravity {

void refuse_coincident_bodies(const Bodies& bodies, Law law) {
  if (law.softening > 0) return;
  std::vector<std::tuple<double, double, double, int>> sorted;
  sorted.reserve(bodies.size());
  for (int i = 0; i < bodies.size(); ++i) {
    sorted.emplace_back(bodies.position[i].x, bodies.position[i].y, bodies.position[i].z, i);
  }
  std::ranges::sort(sorted);
  const bool has_mass = bodies.total_mass() > 0;
  for (std::size_t k = 1; k < sorted.size(); ++k) {
    const int first = std::get<int>(sorted[k - 1]);
    const int second = std::get<int>(sorted[k]);
    const Vec3 at = bodies.position[first];
    const bool are_tracers = bodies.mass[first] == 0 && bodies.mass[second] == 0 && has_mass;
    if (at != bodies.position[second] || are_tracers) continue;
    throw InputError(fmt::format(
        "{} and {} coincide at ({}, {}, {}), where the force between them is infinite: move one, "
        "or set --softening",
        describe_body(bodies, first), describe_body(bodies, second), at.x, at.y, at.z));
  }
}

void refuse_infinite_force(const Bodies& bodies, int index) {
  throw InputError(
      fmt::format("the force on {} is not finite: it is too close to another, or too far, for this "
                  "precision. Use --precision double, or --softening",
                  describe_body(bodies, index)));
}

std::string describe(const ForceError& error) {
  return fmt::format("force error {:.1e} median, {:.1e} at the 99th percentile", error.median,
                     error.percentile_99);
}

std::string describe_opening(Law law) {
  return law.force_error > 0 ? fmt::format("force_error {}", law.force_error)
                             : fmt::format("theta {}", law.theta);
}

std::string describe_tree(Law law, const ForceError& error) {
  const bool is_unusual = law.force_error == 0 && law.theta <= default_theta && error.median > 5e-4;
  return fmt::format("{}: {}{}", describe_opening(law), describe(error),
                     is_unusual ? ". --force-error 2e-4 holds it down, whatever the shape" : "");
}

std::optional<std::string> suggest_tree(const Bodies& bodies, const Placement& placement) {
  const Processor processor = placement.device.processor;
  const double pairs = static_cast<double>(bodies.size()) * count_sources(bodies);
  const double gain = pairs / tree_cost_in_pairs(processor, bodies.size());
  if (placement.kernel.is_tree || placement.device.is_opencl() || gain < 10) return std::nullopt;
  return fmt::format(
      "at this size --kernel {} would be about {:.0f} times as fast as an exact sum, with force "
      "errors of a few parts in 10,000",
      tree_kernel_on(processor), gain);
}

double suggest_dt(const Bodies& bodies, Law law) {
  constexpr double steps_per_radian = 64;
  if (std::ranges::max(bodies.mass) == 0) return 1;
  Bodies centred = bodies;
  bring_to_rest(centred);
  std::vector<std::pair<double, double>> radii_and_masses(bodies.size());
  for (int i = 0; i < bodies.size(); ++i) {
    radii_and_masses[i] = {std::hypot(length(centred.position[i]), law.softening), bodies.mass[i]};
  }
  std::ranges::sort(radii_and_masses);

  double shortest = std::numeric_limits<double>::infinity();
  double enclosed = 0;
  for (int rank = 0; rank < bodies.size(); ++rank) {
    const auto [radius, mass] = radii_and_masses[rank];
    enclosed += mass;
    if (rank >= std::max(1, bodies.size() / 10) && radius > 0 && enclosed > 0) {
      shortest = std::min(shortest, radius * std::sqrt(radius / (law.g * enclosed)));
    }
  }
  if (!std::isfinite(shortest)) return 1;
  return std::exp2(std::floor(std::log2(shortest / steps_per_radian)));
}

}  // namespace laplace::gravity
