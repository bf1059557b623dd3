#pragma once

#include "sim/core/random.hpp"
#include "sim/gravity/bodies.hpp"
#include "sim/gravity/models/spheroid.hpp"

namespace laplace::gravity {

// A galaxy of mass 1: its disc, then its bulge, then its halo. Every body is drawn as a star, so
// the halo gets few. It gets more than `wanted_in_halo` if they would be marked as heavy.
Bodies assemble_galaxy(int count, int wanted_in_halo, Pairing halo_pairing, Random& random,
                       const BodySlab& slab);

}  // namespace laplace::gravity
