#include "sim/heat/general/integral.hpp"

#include <algorithm>

namespace laplace::heat {
namespace {

// A parabola through Gauss's three points, which is halved while it misses two more near the ends.
void extend(std::vector<IntegralPanel>& side, const BatchFormula& integrand, double from, double to,
            int& halvings_left) {
  const double width = to - from;
  if (width == 0) return;
  const auto sample = [&](double share) { return integrand.at({}, 0, from + share * width).value; };
  const double off = std::sqrt(0.15);
  const double low = sample(0.5 - off);
  const double middle = sample(0.5);
  const double high = sample(0.5 + off);
  const double slope = (high - low) / (2 * off);
  const double bend = ((high - middle) + (low - middle)) / (2 * off * off);
  const auto fits = [&](double share) {
    const double fitted = middle + (share - 0.5) * (slope + (share - 0.5) * bend);
    const double value = sample(share);
    return std::abs(fitted - value) <= 1e-7 * std::abs(middle) ||
           (!std::isfinite(value) && !std::isfinite(middle));
  };
  if (halvings_left > 0 && std::abs(width) > 1e-11 * std::abs(from) &&
      !(fits(1e-4) && fits(1 - 1e-4))) {
    --halvings_left;
    extend(side, integrand, from, from + width / 2, halvings_left);
    return extend(side, integrand, from + width / 2, to, halvings_left);
  }
  const std::array terms{middle - slope / 2 + bend / 4, (slope - bend) / width,
                         bend / width / width};
  if (!side.empty() && terms[1] == 0 && terms[2] == 0 && side.back().terms == terms) {
    side.back().top = std::max(side.back().top, to);
    return;
  }
  side.push_back({std::max(from, to), from, side.empty() ? 0 : side.back().at(from).value, terms});
}

}  // namespace

std::vector<IntegralPanel> integrate(const Term& integrand, double anchor,
                                     std::vector<double> breaks) {
  const BatchFormula formula(integrand);
  if (!formula.uses_temperature()) return {{INFINITY, 0, 0, {formula.at({}, 0, 0).value, 0, 0}}};
  // Sixteen panels to each doubling of the distance, so that a narrow peak is seen.
  for (int power = -20; power < 36; ++power) {
    for (int part = 16; part < 32; ++part)
      breaks.insert(breaks.end(),
                    {anchor - std::ldexp(part, power - 4), anchor + std::ldexp(part, power - 4)});
  }
  std::ranges::sort(breaks);
  std::vector<IntegralPanel> above;
  std::vector<IntegralPanel> panels;
  const auto cover = [&](std::vector<IntegralPanel>& side, auto first, auto last) {
    // Far from the anchor, a formula may swing more often than any table could follow.
    int left = 50'000;
    for (double from = anchor; first != last; from = *first++)
      extend(side, formula, from, *first, left);
  };
  const auto middle = std::ranges::upper_bound(breaks, anchor);
  cover(above, middle, breaks.end());
  cover(panels, std::reverse_iterator(middle), breaks.rend());
  std::ranges::reverse(panels);
  panels.insert(panels.end(), above.begin(), above.end());
  return panels;
}

}  // namespace laplace::heat
