// Eight values side by side, laid out so that the compiler makes vector code of a loop over them.
// No lane's result depends on another, so the bits are the same on every CPU.
#pragma once

#include "sim/core/dual.hpp"

namespace laplace {

inline constexpr int lane_count = 8;

using NumberLanes = std::array<double, lane_count>;

constexpr NumberLanes in_all_lanes(double value) {
  NumberLanes lanes{};
  for (double& lane : lanes) lane = value;
  return lanes;
}

template <class Vector>
struct Lanes;

template <>
struct alignas(64) Lanes<Vec3> {
  NumberLanes x{}, y{}, z{};

  constexpr Vec3 get(int lane) const { return {x[lane], y[lane], z[lane]}; }
  constexpr void set(int lane, Vec3 vector) {
    x[lane] = vector.x;
    y[lane] = vector.y;
    z[lane] = vector.z;
  }
};

template <>
struct Lanes<DualVec3> {
  Lanes<Vec3> value, slope;

  constexpr DualVec3 get(int lane) const { return {value.get(lane), slope.get(lane)}; }
  constexpr void set(int lane, const DualVec3& vector) {
    value.set(lane, vector.value);
    slope.set(lane, vector.slope);
  }
};

template <class Body>
void for_each_lane(const Body& body) {
  // Unrolled first, the loop would be left scalar.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety) unroll(disable)
#elif !defined(__CUDACC__)
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
  for (int lane = 0; lane < lane_count; ++lane) body(lane);
}

}  // namespace laplace
