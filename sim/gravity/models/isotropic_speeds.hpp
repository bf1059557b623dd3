#pragma once

#include <vector>

#include "sim/gravity/models/distribution.hpp"

namespace laplace::gravity {

// The speeds in a sphere whose distribution function depends on energy alone. They come from
// tables, since in a cusp the function is too sharply peaked for rejection.
class IsotropicSpeeds {
 public:
  // `depth` is minus the potential at a radius, and `phase_density` takes minus the energy.
  IsotropicSpeeds(double innermost, double outermost, const Function& depth,
                  const Function& phase_density);

  // The speed that `share` of the bodies at a radius stay below.
  double quantile(double radius, double share) const;

 private:
  Curve row_at_radius_;
  std::vector<Distribution> rows_;
};

}  // namespace laplace::gravity
