// One pass over the grid as a kernel sees it, and the cell update. The plain kernels write the same
// out.
#pragma once

#include <cmath>
#include <cstddef>
#include <variant>

#include "sim/device/kernel.hpp"
#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

// A wall's offsets go on this far past both its ends, wrapped round, for kernels that take many
// steps in a pass.
inline constexpr int wall_margin = 256;

// diffusivity * dt / spacing², along each axis.
template <class Real>
struct Rates {
  Real x, y;

  constexpr bool is_square() const { return x == y; }
};

// The new temperature of a cell, from the sums of its neighbours along x and along y. Adding a
// change to the old value keeps a uniform field exact.
template <class Real>
LAPLACE_PORTABLE Real update(Rates<Real> rate, bool is_square, Real centre, Real across,
                             Real along) {
  if (is_square) return std::fma(rate.x, std::fma(Real{-4}, centre, across + along), centre);
  return std::fma(rate.x, std::fma(Real{-2}, centre, across),
                  std::fma(rate.y, std::fma(Real{-2}, centre, along), centre));
}

// Square cells take five instructions, and others six.
template <class Real>
LAPLACE_PORTABLE Real update(Rates<Real> rate, bool is_square, Real centre, Real west, Real east,
                             Real south, Real north) {
  return update(rate, is_square, centre, west + east, south + north);
}

template <class Real>
struct Ghosts {
  Real gain;
  const Real* offsets;

  // The temperature just outside the wall, next to the cell that is `along` it.
  LAPLACE_PORTABLE Real beside(Real inside, int along) const {
    return std::fma(gain, inside, offsets[along]);
  }
};

template <class Real>
struct Sweep {
  const Real* in;
  Real* out;
  int nx, ny;
  std::ptrdiff_t pitch;
  Range rows;  // the rows to write
  Rates<Real> rate;
  bool wraps_x, wraps_y;
  Ghosts<Real> left, right, bottom, top;

  LAPLACE_PORTABLE Real at(int x, int y) const { return in[y * pitch + x]; }

  // A cell's neighbours, which may be across a wall.
  LAPLACE_PORTABLE Real west(int x, int y) const {
    if (x > 0) return at(x - 1, y);
    return wraps_x ? at(nx - 1, y) : left.beside(at(x, y), y);
  }
  LAPLACE_PORTABLE Real east(int x, int y) const {
    if (x < nx - 1) return at(x + 1, y);
    return wraps_x ? at(0, y) : right.beside(at(x, y), y);
  }
  LAPLACE_PORTABLE Real south(int x, int y) const {
    if (y > 0) return at(x, y - 1);
    return wraps_y ? at(x, ny - 1) : bottom.beside(at(x, y), x);
  }
  LAPLACE_PORTABLE Real north(int x, int y) const {
    if (y < ny - 1) return at(x, y + 1);
    return wraps_y ? at(x, 0) : top.beside(at(x, y), x);
  }

  LAPLACE_PORTABLE Real next(Real centre, Real to_west, Real to_east, Real to_south,
                             Real to_north) const {
    return update(rate, rate.is_square(), centre, to_west, to_east, to_south, to_north);
  }
  LAPLACE_PORTABLE void write(int x, int y, Real value) const { out[y * pitch + x] = value; }
};

using AnySweep = std::variant<Sweep<float>, Sweep<double>>;

// Queues one pass of at least one step and at most `steps`, and returns how many it takes.
using LaunchSweep = int(const AnySweep& sweep, int steps, const Launch& launch);

}  // namespace laplace::heat
