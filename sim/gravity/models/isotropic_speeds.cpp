#include "sim/gravity/models/isotropic_speeds.hpp"

#include <algorithm>
#include <cmath>

namespace laplace::gravity {
namespace {

constexpr int row_count = 160;
constexpr int speed_count = 256;

// Closer together at low speeds, where the bodies of a cusp are.
std::vector<double> speeds_up_to(double escape_speed) {
  std::vector<double> speeds(speed_count);
  for (int k = 0; k < speed_count; ++k) {
    const double along = (k + 1.0) / speed_count;
    speeds[k] = escape_speed * along * along;
  }
  return speeds;
}

}  // namespace

IsotropicSpeeds::IsotropicSpeeds(double innermost, double outermost, const Function& depth,
                                 const Function& phase_density) {
  for (const double radius : geometric_series(innermost, outermost, row_count)) {
    const double depth_here = depth(radius);
    row_at_radius_.add(radius, static_cast<double>(rows_.size()));
    rows_.emplace_back(speeds_up_to(std::sqrt(2 * depth_here)), [&](double speed) {
      return speed * speed * phase_density(depth_here - speed * speed / 2);
    });
  }
}

double IsotropicSpeeds::quantile(double radius, double share) const {
  const double place = row_at_radius_(radius);
  const int row = std::min(static_cast<int>(place), row_count - 2);
  return std::lerp(rows_[row].quantile(share), rows_[row + 1].quantile(share), place - row);
}

}  // namespace laplace::gravity
