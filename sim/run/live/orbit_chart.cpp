#include "sim/run/live/orbit_chart.hpp"

#include "sim/gravity/motion.hpp"

namespace laplace {

OrbitChart::OrbitChart(const gravity::Bodies& bodies, double g, const OrbitChart* before) {
  const auto star = static_cast<int>(std::ranges::max_element(bodies.mass) - bodies.mass.begin());
  shown_share = before != nullptr ? before->shown_share : 0.95 * most_orbits / bodies.size();
  for (int i = 0; i < bodies.size() && orbits.size() < most_orbits; ++i) {
    // By a hash of the id, so that the same ones stay when others leave.
    const auto hash =
        static_cast<double>(static_cast<std::uint64_t>(bodies.id[i]) * 0x9e3779b97f4a7c15U);
    const bool is_listed_first = i < 64;
    if (i == star || (hash > 0x1p64 * shown_share && !is_listed_first)) continue;
    const auto [near, far, e] = apsides_of(motion_of(bodies, i) - motion_of(bodies, star),
                                           g * (bodies.mass[star] + bodies.mass[i]));
    if (std::isfinite(near + far)) orbits.push_back({(near + far) / 2, e, bodies.mass[i]});
  }
  if (before != nullptr) {
    axes = before->axes;
    largest_e = before->largest_e;
  }
  if (orbits.empty()) return;
  // A few strays must not squeeze the rest.
  auto quantile = [sorted = orbits](double Orbit::* value, double share) mutable {
    const auto place = sorted.begin() + std::lround(share * static_cast<double>(sorted.size() - 1));
    std::ranges::nth_element(sorted, place, {}, value);
    return *place.*value;
  };
  while (largest_e < 1 && quantile(&Orbit::e, 0.997) > largest_e)
    largest_e = std::min(2 * largest_e, 1.0);
  if (axes.size() > 0) return;
  const double low = quantile(&Orbit::a, 0.003);
  const double high = quantile(&Orbit::a, 0.997);
  const double margin = 0.04 * (high - low) + 0.01 * high;
  axes = {std::max(low - margin, 0.0), high + margin};
}

}  // namespace laplace
