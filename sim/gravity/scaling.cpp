#include "sim/gravity/scaling.hpp"

#include <algorithm>
#include <cmath>

namespace laplace::gravity {
namespace {

double power_of_two_to_unit(double size) {
  return size > 0 ? std::ldexp(1.0, -std::clamp(std::ilogb(size), -1000, 1000)) : 1;
}

}  // namespace

Scaling choose_scaling(const Bodies& bodies, Law law) {
  const double length = power_of_two_to_unit(
      std::max(radius_holding(bodies, median_position(bodies), 0.5), law.softening));
  const double mass = power_of_two_to_unit(std::ranges::max(bodies.mass));
  const double depth = law.g * (length / mass);
  return {length, mass, depth * length, -depth};
}

}  // namespace laplace::gravity
