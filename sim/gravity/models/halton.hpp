#pragma once

#include <cmath>

#include "sim/core/random.hpp"

namespace laplace::gravity {

// Numbers from 0 up to 1 that cover the range more evenly than chance does: the digits of an index,
// mirrored about the point, plus a random shift. Different prime bases give independent axes.
template <int Base>
class Halton {
 public:
  explicit Halton(Random& random) : shift_(random.uniform()) {}

  double next() {
    double value = shift_;
    double weight = 1;
    for (int digits = index_++; digits > 0; digits /= Base) {
      weight *= 1.0 / Base;
      value += weight * (digits % Base);
    }
    return value - std::floor(value);
  }

 private:
  double shift_;
  int index_ = 0;
};

}  // namespace laplace::gravity
