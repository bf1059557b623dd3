#include "sim/gravity/tree/cubes.hpp"

#include <algorithm>
#include <cmath>

namespace laplace::gravity::tree {

std::optional<Cube> cube_around(Vec3 low, Vec3 high) {
  const Vec3 size = high - low;
  const double longest = std::max({size.x, size.y, size.z});
  if (longest == 0) return std::nullopt;
  for (int axis = 0; axis < 3; ++axis) {
    if (low[axis] < 0 && high[axis] >= 0) return std::nullopt;
  }
  for (int exponent = std::ilogb(longest) + 1;; ++exponent) {
    const double side = std::ldexp(1.0, exponent);
    const auto centre_for = [&](Vec3 at) {
      return side * Vec3{std::floor(at.x / side) + 0.5, std::floor(at.y / side) + 0.5,
                         std::floor(at.z / side) + 0.5};
    };
    if (const Vec3 centre = centre_for(low); centre == centre_for(high)) {
      return Cube{static_cast<float>(centre.x), static_cast<float>(centre.y),
                  static_cast<float>(centre.z), static_cast<float>(side / 2)};
    }
  }
}

}  // namespace laplace::gravity::tree
