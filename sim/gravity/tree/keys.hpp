// Keys that order bodies along Hilbert's curve. Each octal digit picks one of
// a cube's eight parts, so the bodies of any cube end up side by side.
#pragma once

#include <algorithm>

#include "sim/gravity/pair.hpp"

namespace laplace::gravity::tree {

using Key = std::uint64_t;
inline constexpr int key_bits = 63;

// After Skilling (2004). The coordinates have `levels` bits each.
LAPLACE_PORTABLE Key hilbert_key(unsigned x, unsigned y, unsigned z, int levels) {
  Key key = 0;
  unsigned reversed = 0;
  for (int level = levels - 1; level >= 0; --level) {
    const unsigned high = x >> level & 1U;
    const unsigned middle = high ^ (y >> level & 1U);
    const unsigned low = middle ^ (z >> level & 1U);
    key = key << 3U | ((4 * high + 2 * middle + low) ^ (7 * reversed));
    reversed ^= low;

    // Mirror and turn what is below, so that its curve joins its neighbours'.
    const unsigned below = (1U << level) - 1;
    const auto orient = [&](unsigned& axis) {
      const unsigned swapped = (x ^ axis) & below;
      const bool mirrors = (axis >> level & 1U) != 0;
      x ^= mirrors ? below : swapped;
      axis ^= mirrors ? 0 : swapped;
    };
    orient(x);
    orient(y);
    orient(z);
  }
  return key;
}

// Space, tiled with cubes of side 2^exponent that are each cut `levels` times.
// Powers of two keep the arithmetic exact, however small the cubes.
struct KeyGrid {
  int exponent;
  int levels;
  double origin;            // where 0 is along the side of its cube
  double limit = INFINITY;  // a larger coordinate counts as this

  // One cube about the origin, for coordinates up to `reach`.
  static KeyGrid around(double reach) {
    return {reach > 0 ? std::ilogb(reach) + 2 : 0, key_bits / 3, 0.5};
  }

  // The same, where a few may lie further out. They count as on its surface.
  static KeyGrid around_most(double reach) {
    KeyGrid grid = around(reach);
    grid.limit = std::ldexp(1 - 0x1p-30, grid.exponent - 1);
    return grid;
  }

  // Its cubes are the smallest ones of this grid.
  KeyGrid finer(int bits) const { return {exponent - levels, bits / 3, 0}; }

  // Within whichever cube holds the point.
  template <class Real>
  LAPLACE_PORTABLE Key key_of(const Point<Real>& point) const {
    return hilbert_key(cut(point.x), cut(point.y), cut(point.z), levels);
  }

 private:
  LAPLACE_PORTABLE unsigned cut(double coordinate) const {
    const double sides = std::ldexp(std::clamp(coordinate, -limit, limit), -exponent) + origin;
    const double parts = 1U << levels;
    const double part = (sides - std::floor(sides)) * parts;
    return unsigned(part < parts ? part : parts - 1);
  }
};

}  // namespace laplace::gravity::tree
