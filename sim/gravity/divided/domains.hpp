// Cuts the space-filling curve into one stretch for each rank, of equal work. Every rank finds the
// same cuts, from the same sample of the bodies.
#pragma once

#include <vector>

#include "sim/gravity/body_loops.hpp"
#include "sim/gravity/tree/keys.hpp"

namespace laplace::gravity {

// Bodies at one point are told apart by their places in the input.
struct CurvePlace {
  tree::Key key;
  int place;

  constexpr bool operator<(const CurvePlace& other) const {
    return key != other.key ? key < other.key : place < other.place;
  }
};

// Doubles alone, so that ranks can add up their parts of a sample.
struct SampledBody {
  Vec3 position;
  double place;
  double work;
};

struct HilbertCurve {
  Vec3 centre;
  Scaling scaling;
  tree::KeyGrid grid;

  // As the tree will have it, after rounding to its precision.
  template <class Real>
  LAPLACE_PORTABLE CurvePlace place_of(Vec3 position, int place) const {
    return {grid.key_of(pack_point<Real>(scaling, position - centre, 0)), place};
  }
};

// One that resolves most of the sample, whose positions must be finite.
HilbertCurve lay_curve(const std::vector<SampledBody>& sample, const Scaling& scaling);

// Where each rank after the first begins. Each gets one of the sample at least.
std::vector<CurvePlace> cut_curve(const std::vector<CurvePlace>& sample,
                                  const std::vector<double>& work, int ranks);

}  // namespace laplace::gravity
