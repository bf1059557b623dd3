#pragma once

#include "sim/core/portable.hpp"
#include "sim/core/wide_sum.hpp"

namespace laplace::heat {

// A sum of heat or of power. `gross` adds the sizes of the terms whose differences make up `net`.
struct Flow {
  WideSum net;
  double gross = 0;

  static LAPLACE_PORTABLE Flow of(double power) { return {{power}, std::abs(power)}; }
  constexpr Flow operator+(const Flow& other) const {
    return {net + other.net, gross + other.gross};
  }
};

}  // namespace laplace::heat
