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
};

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
  // One over the longest explicit step that is stable, and in which neither the reactions nor
  // diffusion overshoot. `diffusion` has that rate for each field without its reaction.
  double safe_rate(std::span<const double> diffusion) const;

 private:
  std::array<std::array<Bounds, most_fields>, most_fields> entries_{};
};

}  // namespace laplace::heat
