#include <algorithm>
#include <bit>
#include <numeric>

#include "sim/gravity/diagnostics/checks.hpp"

namespace laplace::gravity {

namespace {

// place_holding for distances that ranks have parts of. The bits of such a number rise with it, so
// each round finds some more of the answer's.
double distance_holding(std::vector<std::pair<double, double>>& shells, double mass,
                        const Ranks& ranks) {
  constexpr unsigned digit_bits = 8;
  std::uint64_t found = 0;
  for (unsigned left = 64; left > 0;) {
    left -= digit_bits;
    const auto digit_of = [&](const auto& shell) {
      return (std::bit_cast<std::uint64_t>(shell.first) >> left) % (1U << digit_bits);
    };
    std::array<double, 1U << digit_bits> masses{};
    for (const auto& shell : shells) masses.at(digit_of(shell)) += shell.second;
    ranks.add_up(masses);
    std::size_t last = masses.size() - 1;
    while (last > 0 && masses.at(last) == 0) --last;
    std::size_t digit = 0;
    for (; digit < last && masses.at(digit) < mass; ++digit) mass -= masses.at(digit);
    std::erase_if(shells, [&](const auto& shell) { return digit_of(shell) != digit; });
    found |= digit << left;
  }
  return std::bit_cast<double>(found);
}

}  // namespace

// Halves the candidates again and again, which takes linear time where a sort would not.
double place_holding(std::vector<std::pair<double, double>>& shells, double mass) {
  auto first = shells.begin();
  for (auto last = shells.end(); last - first > 1;) {
    const auto middle = first + (last - first) / 2;
    std::nth_element(first, middle, last);
    const double inner = std::accumulate(
        first, middle, 0.0, [](double sum, const auto& shell) { return sum + shell.second; });
    if (inner >= mass) {
      last = middle;
    } else {
      mass -= inner;
      first = middle;
    }
  }
  return first->first;
}

double half_mass_radius(const Bodies& bodies, const Ranks& ranks) {
  const double total = ranks.total(bodies.total_mass());
  if (total == 0) return 0;
  Vec3 centre;
  for (int i = 0; i < bodies.size(); ++i)
    centre = centre + bodies.mass[i] / total * bodies.position[i];
  centre = ranks.total(centre);
  std::vector<std::pair<double, double>> shells(bodies.size());
  for (int i = 0; i < bodies.size(); ++i)
    shells[i] = {length(bodies.position[i] - centre), bodies.mass[i]};

  // The allowance keeps rounding from deciding where the mass splits exactly in two.
  const double half = total / 2 * (1 - 1e-12);
  return ranks.are_several() ? distance_holding(shells, half, ranks) : place_holding(shells, half);
}

}  // namespace laplace::gravity
