// The pair formula. Every kernel uses it, and they differ only in how they move data.
#pragma once

#include <cmath>

#include "sim/core/portable.hpp"

namespace laplace::gravity {

// Asking for the potential too changes no bit of the acceleration.
enum class Want { acceleration, potential, both };

template <class Real>
struct alignas(16) Point {
  Real x, y, z, mass;
};

// Sums over sources: of m r / |r|³, and in `depth` of m / |r|.
template <class Real>
struct alignas(16) Pull {
  Real x, y, z, depth;

  template <class Other>
  LAPLACE_PORTABLE Pull& operator+=(const Pull<Other>& other) {
    x += other.x;
    y += other.y;
    z += other.z;
    depth += other.depth;
    return *this;
  }
};

// The vector from a target to a source, and one over its softened length.
template <class Real>
struct Separation {
  Real x, y, z, inverse;
};

LAPLACE_PORTABLE float inverse_sqrt(float value) {
#ifdef __CUDA_ARCH__
  // rsqrtf() spends three more instructions on subnormals, which scaled distances never reach.
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
#else
  return 1 / std::sqrt(value);
#endif
}

LAPLACE_PORTABLE double inverse_sqrt(double value) {
#ifdef __CUDA_ARCH__
  // One third-order step takes the hardware's 20 bits to full precision, without rsqrt()'s branch.
  double guess;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value * guess, guess, 1.0);
  return fma(guess * error, fma(error, 0.375, 0.5), guess);
#else
  return 1 / std::sqrt(value);
#endif
}

template <class Real>
LAPLACE_PORTABLE Real softened_square(Real x, Real y, Real z, Real softening_squared) {
  return std::fma(x, x, std::fma(y, y, std::fma(z, z, softening_squared)));
}

// A body does not pull on itself: with `is_self`, the source counts as infinitely far.
template <class Real>
LAPLACE_PORTABLE Separation<Real> separation(const Point<Real>& target, const Point<Real>& source,
                                             Real softening_squared, bool is_self) {
  const Real x = source.x - target.x;
  const Real y = source.y - target.y;
  const Real z = source.z - target.z;
  const Real inverse = inverse_sqrt(softened_square(x, y, z, softening_squared));
  return {x, y, z, is_self ? Real{0} : inverse};
}

template <Want want, class Real>
LAPLACE_PORTABLE void add_pull(Pull<Real>& sum, const Separation<Real>& apart, Real mass) {
  if constexpr (want != Want::potential) {
    const Real strength = mass * (apart.inverse * apart.inverse * apart.inverse);
    sum.x = std::fma(strength, apart.x, sum.x);
    sum.y = std::fma(strength, apart.y, sum.y);
    sum.z = std::fma(strength, apart.z, sum.z);
  }
  if constexpr (want != Want::acceleration) {
    sum.depth = std::fma(mass, apart.inverse, sum.depth);
  }
}

}  // namespace laplace::gravity
