#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

#include "sim/core/vec3.hpp"

namespace laplace {

// The same numbers on every machine: the standard fixes the generator but not its distributions.
class Random {
 public:
  explicit Random(std::uint64_t seed) : generator_(seed) {}

  // Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(generator_() >> 12U) + 0.5) * 0x1p-52; }

  double angle() { return 2 * std::numbers::pi * uniform(); }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(angle());
  }

  Vec3 direction() {
    const double z = 2 * uniform() - 1;
    const double around = angle();
    const double across = std::sqrt(1 - z * z);
    return {across * std::cos(around), across * std::sin(around), z};
  }

 private:
  std::mt19937_64 generator_;
};

}  // namespace laplace
