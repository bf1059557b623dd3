#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace laplace::gravity {

using Function = std::function<double(double)>;

// A function that is straight between its points, and level beyond the first and the last.
class Curve {
 public:
  // x must not fall from one point to the next.
  void add(double x, double y) {
    x_.push_back(x);
    y_.push_back(y);
  }

  double last_x() const { return x_.back(); }

  double operator()(double x) const {
    const auto next = std::ranges::upper_bound(x_, x) - x_.begin();
    if (next == 0) return y_.front();
    if (next == std::ssize(x_)) return y_.back();
    const double along = (x - x_[next - 1]) / (x_[next] - x_[next - 1]);
    return y_[next - 1] + along * (y_[next] - y_[next - 1]);
  }

 private:
  std::vector<double> x_;
  std::vector<double> y_;
};

// From `first` to `last` in equal ratios.
inline std::vector<double> geometric_series(double first, double last, int count) {
  std::vector<double> series(count);
  for (int k = 0; k < count; ++k) series[k] = first * std::pow(last / first, k / (count - 1.0));
  return series;
}

}  // namespace laplace::gravity
