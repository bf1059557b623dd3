#pragma once

#include <cmath>

namespace laplace {

// A sum that keeps what each addition rounds off (Knuth's two-sum). It has some 32 digits, so the
// order of its terms does not show in the 16 of value().
struct WideSum {
  double high = 0;
  double low = 0;

  constexpr WideSum operator+(const WideSum& other) const {
    const double sum = high + other.high;
    const double taken = sum - high;
    const double lost = (high - (sum - taken)) + (other.high - taken);
    return {sum, low + (other.low + lost)};
  }

  double value() const { return std::isfinite(low) ? high + low : high; }
};

}  // namespace laplace
