#pragma once

#include "sim/gravity/tree/keys.hpp"

namespace laplace::gravity::tree {

// What a pass over one rank's own bodies must know of the whole.
struct Division {
  KeyGrid grid;  // that of the cuts between the ranks
  int all_bodies;
  double all_mass;  // scaled
  float* work;      // the pass leaves here a measure of each body's cost
};

}  // namespace laplace::gravity::tree
