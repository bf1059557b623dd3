#pragma once

#include "sim/core/vec3.hpp"

namespace laplace::gravity {

// An acceleration, and its rate of change.
struct AccelerationJerk {
  Vec3 acceleration;
  Vec3 jerk;

  constexpr AccelerationJerk operator-(const AccelerationJerk& other) const {
    return {acceleration - other.acceleration, jerk - other.jerk};
  }
  constexpr AccelerationJerk operator+(const AccelerationJerk& other) const {
    return {acceleration + other.acceleration, jerk + other.jerk};
  }
};

}  // namespace laplace::gravity
