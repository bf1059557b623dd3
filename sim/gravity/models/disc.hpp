#pragma once

#include "sim/core/random.hpp"
#include "sim/gravity/divided/slab.hpp"
#include "sim/gravity/models/distribution.hpp"

namespace laplace::gravity {

// The density is exp(-R / scale) sech²(z / height), out to `edge`.
struct DiscShape {
  double mass = 0;
  double scale = 0;
  double height = 0;
  double edge = 0;
  double toomre_q = 0;

  // Of the distances from the axis at which its mass lies.
  Distribution radii() const;
};

// A disc that turns anticlockwise about z, held up as the Jeans equations ask.
class Disc {
 public:
  // `round_pull` is the inward acceleration at a radius that the bulge and the halo give.
  Disc(const DiscShape& shape, double softening, const Function& round_pull);

  void add_to(SlabFiller& bodies, int count, Random& random) const;

 private:
  DiscShape shape_;
  Distribution radii_;
  Curve mean_speed_;
  Curve radial_spread_;
  Curve forward_spread_;
  Curve vertical_spread_;
};

}  // namespace laplace::gravity
