// Accelerations and jerks, summed by a team of neighbouring lanes over sources in shared memory.
#pragma once

#include "sim/gravity/hermite/jerk_sum.hpp"
#include "sim/gravity/pair.hpp"

namespace laplace::gravity {

// In JerkUnits. In single precision a position is high + low, so a close pair keeps its digits.
template <class Real>
struct alignas(16) PackedParticle {
  Real high[3], mass;
  Real low[3], age;
  Real velocity[3], reach;  // the age and the reach are for finding contacts

  static __device__ PackedParticle of(const Motion& motion, double mass, const JerkUnits& units) {
    const auto [position, velocity] = units.scaled(motion);
    PackedParticle packed{.mass = static_cast<Real>(units.mass * mass)};
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      packed.high[axis] = static_cast<Real>(position[axis]);
      packed.low[axis] = static_cast<Real>(position[axis] - packed.high[axis]);
      packed.velocity[axis] = static_cast<Real>(velocity[axis]);
    }
    return packed;
  }

  __device__ Real distance_to(const PackedParticle& other, int axis) const {
    const Real apart = other.high[axis] - high[axis];
    return std::is_same_v<Real, float> ? apart + (other.low[axis] - low[axis]) : apart;
  }
};

template <class Real>
struct alignas(16) PullSum {
  Real terms[6];  // the acceleration, and then the jerk

  __device__ void add(const PackedParticle<Real>& target, const PackedParticle<Real>& source,
                      Real least_square) {
    Real x[3], v[3];
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      x[axis] = target.distance_to(source, axis);
      v[axis] = source.velocity[axis] - target.velocity[axis];
    }
    const Real inverse = inverse_sqrt(softened_square(x[0], x[1], x[2], least_square));
    const Real inverse_square = inverse * inverse;
    const Real strength = source.mass * inverse * inverse_square;
    const Real closing = -3 * inverse_square * fma(x[0], v[0], fma(x[1], v[1], x[2] * v[2]));
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      terms[axis] = fma(strength, x[axis], terms[axis]);
      terms[3 + axis] = fma(strength, fma(closing, x[axis], v[axis]), terms[3 + axis]);
    }
  }

  template <class Other>
  __device__ void operator+=(const PullSum<Other>& other) {
#pragma unroll
    for (int k = 0; k < 6; ++k) terms[k] += other.terms[k];
  }

  // Every lane of the warp must call it. Each then has the sum of its team.
  template <int team>
  __device__ void add_up_team() {
#pragma unroll
    for (int apart = team / 2; apart > 0; apart /= 2) {
#pragma unroll
      for (Real& term : terms) term += __shfl_xor_sync(~0U, term, apart);
    }
  }

  __device__ AccelerationJerk pull() const {
    return {{terms[0], terms[1], terms[2]}, {terms[3], terms[4], terms[5]}};
  }
};

// The team's lanes share out the sources. Each holds all the targets, so that one read of shared
// memory serves several pairs. Lane k of the team gets the sum for target k.
template <int team, int count, class Real>
__device__ __forceinline__ PullSum<Real> sum_in_team(const PackedParticle<Real> (&targets)[count],
                                                     const PackedParticle<Real>* sources,
                                                     int source_count, Real least_square) {
  const int lane = threadIdx.x % team;
  PullSum<Real> sums[count]{};
#pragma unroll 4
  for (int j = lane; j < source_count; j += team) {
    const PackedParticle<Real> source = sources[j];
#pragma unroll
    for (int k = 0; k < count; ++k) sums[k].add(targets[k], source, least_square);
  }
  PullSum<Real> own{};
#pragma unroll
  for (int k = 0; k < count; ++k) {
    sums[k].template add_up_team<team>();
    if (lane == k) own = sums[k];
  }
  return own;
}

}  // namespace laplace::gravity
