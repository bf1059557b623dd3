#pragma once

#include "sim/core/random.hpp"
#include "sim/gravity/divided/slab.hpp"
#include "sim/gravity/models/isotropic_speeds.hpp"

namespace laplace::gravity {

// A bulge or a halo: Hernquist's density times exp(-(r / taper)²), which keeps it compact.
struct SpheroidShape {
  double mass = 0;
  double scale = 0;
  double taper = 0;

  // Of the radii at which its mass lies.
  Distribution radii() const;
};

// Bodies in mirrored pairs cannot push the centre about, but they squeeze it more unevenly.
enum class Pairing { none, mirrored };

// A spheroid in equilibrium with everything that pulls on it.
class Spheroid {
 public:
  // `pull` is the whole galaxy's inward acceleration at a radius.
  Spheroid(const SpheroidShape& shape, const Function& pull);

  void add_to(SlabFiller& bodies, int count, Pairing pairing, Random& random) const;

 private:
  double mass_;
  Distribution radii_;
  IsotropicSpeeds speeds_;
};

}  // namespace laplace::gravity
