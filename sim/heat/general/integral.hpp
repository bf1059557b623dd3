// The integral of a formula over the level, tabulated once as cubics. It is then one fixed
// function, so a cell's heat does not depend on the steps that it took to get there.
#pragma once

#include <vector>

#include "sim/core/expr/batch_formula.hpp"

namespace laplace::heat {

struct IntegralPanel {
  double top;
  double origin;  // its end that is nearer to the anchor
  double base;
  std::array<double, 3> terms;  // of the integrand, in powers of the distance from the origin

  constexpr ValueAndSlope at(double level) const {
    const double d = level - origin;
    return {base + d * (terms[0] + d * (terms[1] / 2 + d * (terms[2] * (1.0 / 3)))),
            terms[0] + d * (terms[1] + d * terms[2])};
  }
};

// The slope is the integrand.
struct Integral {
  const IntegralPanel* panels;  // rising
  int count;

  constexpr ValueAndSlope at(double level) const { return panels[find(level)].at(level); }
  // The same, and quicker if the level is near that of the last call with this hint.
  constexpr ValueAndSlope at(double level, int& hint) const {
    if (!(level <= panels[hint].top && (hint == 0 || level > panels[hint - 1].top)))
      hint = find(level);
    return panels[hint].at(level);
  }

  constexpr int find(double level) const {
    int first = 0;
    for (int last = count - 1; first < last;) {
      const int middle = (first + last) / 2;
      panels[middle].top < level ? first = middle + 1 : last = middle;
    }
    return first;
  }
};

// It is 0 at `anchor`, or at 0 if the integrand is constant. `breaks` are where the integrand may
// have a jump or a corner.
std::vector<IntegralPanel> integrate(const Term& integrand, double anchor,
                                     std::vector<double> breaks);

}  // namespace laplace::heat
