// The functions of formulas that no mathematics library has. NVRTC compiles this too, and has no
// standard headers.
#pragma once

#ifndef __CUDACC_RTC__
#include <cstring>

#include "sim/core/portable.hpp"
#endif

namespace laplace {

// The points of a Table, of which there is at least one, in any device's memory.
struct TableView {
  const double* x;
  const double* y;
  int size;
  double period;

  struct Piece {
    double value;
    double slope;
    double end;  // where the slope next changes
  };

  LAPLACE_PORTABLE_CALL Piece at(double argument) const {
    constexpr double nowhere = 1e308;
    if (argument != argument) return {argument, argument, nowhere};
    const double shift = period > 0 ? period * floor((argument - x[0]) / period) : 0;
    const double own = period > 0 && argument - shift < x[0] ? x[0] : argument - shift;
    int next = 0;  // the first point past it
    for (int end = size; next < end;) {
      const int middle = (next + end) / 2;
      own < x[middle] ? end = middle : next = middle + 1;
    }
    if (next == 0) return {y[0], 0, x[0]};
    const bool is_past = next == size;
    if (is_past && period == 0) return {y[size - 1], 0, nowhere};
    const double end = is_past ? x[0] + period : x[next];
    const double width = end - x[next - 1];
    const double slope = width > 0 ? (y[is_past ? 0 : next] - y[next - 1]) / width : 0;
    return {y[next - 1] + slope * (own - x[next - 1]), slope, end + shift};
  }
};

// From 0 to 1, by the mixing step of SplitMix64.
LAPLACE_PORTABLE double random_at(double x, double y, double z, double seed) {
  const double parts[] = {seed, x, y, z};
  unsigned long long bits = 0;
  for (const double& part : parts) {
    unsigned long long own = 0;
    memcpy(&own, &part, sizeof own);
    bits += own + 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    bits ^= bits >> 31U;
  }
  return static_cast<double>(bits >> 11U) * 0x1p-53;
}

}  // namespace laplace
