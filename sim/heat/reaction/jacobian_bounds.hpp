// How fast reactions act, from bounds on their derivatives over the grid.
#pragma once

#include <algorithm>
#include <span>

#include "sim/core/expr/program.hpp"

namespace laplace::heat {

struct Bounds {
  double low = 0;
  double high = 0;

  void include(double value) { *this = {std::min(low, value), std::max(high, value)}; }
  double size() const { return std::max(-low, high); }
  Bounds operator+(const Bounds& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
};

// A rate such as u / (K + u) has a pole just below 0, and small slopes on both sides of it. So
// where a reaction divides by a field, no substep may take one from above 0 to far below.
inline bool dives_below_zero(Bounds before, Bounds after) {
  return before.high > 0 && after.low < 2 * before.low - 1e-9 * before.high;
}
// As a share of dt: a substep that is shorter may.
inline constexpr double shortest_guarded_substep = 1e-6;

// Each always holds 0.
class JacobianBounds {
 public:
  // Of one field's reaction, by a field.
  Bounds& at(int field, int by) { return entries_.at(field).at(by); }
  const Bounds& at(int field, int by) const { return entries_.at(field).at(by); }

  // Bounds on both.
  JacobianBounds operator+(const JacobianBounds& other) const;

  // No rate depends on the fields' units, and none falls as the bounds widen.

  // What the terms off the diagonal can add to the size of an eigenvalue.
  double coupling_rate(int fields) const;
  // One over a step in which fields that chase each other round turn by only a small angle.
  double rate_to_follow_swings(int fields) const;
  // One over the longest explicit step that is stable, and in which neither the reactions nor
  // diffusion overshoot. `diffusion` has that rate for each field without its reaction.
  double safe_rate(std::span<const double> diffusion) const;

 private:
  double turning_rate(int field, int fields) const;

  std::array<std::array<Bounds, most_fields>, most_fields> entries_{};
};

}  // namespace laplace::heat
