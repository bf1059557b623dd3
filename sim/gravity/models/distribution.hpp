#pragma once

#include <vector>

#include "sim/gravity/models/curve.hpp"

namespace laplace::gravity {

// A tabulated distribution of a quantity that is not negative.
class Distribution {
 public:
  // `density` may have any scale. It is taken between 0 and each of the rising `edges`, never at
  // one.
  template <class Density>
  Distribution(const std::vector<double>& edges, const Density& density) {
    double sum = 0;
    double low = 0;
    append(0, 0);
    for (const double high : edges) {
      sum += (high - low) * density((low + high) / 2);
      append(high, sum);
      low = high;
    }
  }

  // The integral of the density.
  double total() const { return value_at_sum_.last_x(); }
  double share_below(double value) const { return sum_at_value_(value) / total(); }
  double quantile(double share) const { return value_at_sum_(share * total()); }

 private:
  void append(double value, double sum) {
    sum_at_value_.add(value, sum);
    value_at_sum_.add(sum, value);
  }

  Curve sum_at_value_;
  Curve value_at_sum_;
};

}  // namespace laplace::gravity
