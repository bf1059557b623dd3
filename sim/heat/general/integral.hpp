// The integral of a formula over the level, tabulated once as cubics. It is then one fixed
// function, so a cell's heat does not depend on the steps that it took to get there.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/core/expr/batch_formula.hpp"

namespace laplace::heat {

class Integral {
 public:
  // It is 0 at `anchor`, or at 0 if the integrand is constant. `breaks` are where the integrand may
  // have a jump or a corner.
  Integral(const Term& integrand, double anchor, std::vector<double> breaks);

  // The slope is the integrand.
  BatchFormula::Result at(double level) const { return panels_[find(level)].at(level); }
  // The same, and quicker if the level is near that of the last call with this hint.
  BatchFormula::Result at(double level, int& hint) const {
    if (!(level <= panels_[hint].top && (hint == 0 || level > panels_[hint - 1].top)))
      hint = find(level);
    return panels_[hint].at(level);
  }

 private:
  struct Panel {
    double top;
    double origin;  // its end that is nearer to the anchor
    double base;
    std::array<double, 3> terms;  // of the integrand, in powers of the distance from the origin

    BatchFormula::Result at(double level) const {
      const double d = level - origin;
      return {base + d * (terms[0] + d * (terms[1] / 2 + d * (terms[2] * (1.0 / 3)))),
              terms[0] + d * (terms[1] + d * terms[2])};
    }
  };

  int find(double level) const {
    return static_cast<int>(
        std::ranges::lower_bound(panels_.begin(), panels_.end() - 1, level, {}, &Panel::top) -
        panels_.begin());
  }
  static void extend(std::vector<Panel>& side, const BatchFormula& integrand, double from,
                     double to, int& halvings_left);

  std::vector<Panel> panels_;  // rising
};

}  // namespace laplace::heat
