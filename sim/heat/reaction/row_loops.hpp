// The loops over a run of cells that every reaction needs, in the CPU's widest vectors.
#pragma once

#include <array>
#include <cmath>

#include "sim/heat/generated/arguments.hpp"

namespace laplace::heat {

// All arrays begin on a boundary of this many bytes, and may be touched up to the next one.
inline constexpr int vector_bytes = 64;

template <class Real>
struct StageRun {
  const StageFactors<Real>* factors;
  const Real* cells;
  std::array<const Real*, 4> beside;  // along y and z; the last two are null in a flat grid
  const Real* core;
  const Real* start;  // of the step, in the second stage of Heun's method; or else null
  Real* out;
  int count;
  std::ptrdiff_t to_conductivity;  // from the value of a cell; 0 if that is constant
};

// The least and the greatest value so far in each lane.
template <class Real>
struct alignas(vector_bytes) LaneBounds {
  std::array<Real, vector_bytes / sizeof(Real)> low, high;

  LaneBounds() {
    low.fill(INFINITY);
    high.fill(-INFINITY);
  }
};

void take_stage(const StageRun<float>& run);
void take_stage(const StageRun<double>& run);

// A value that is not finite, as the slope of sqrt(u) at 0, counts as 0.
void widen(LaneBounds<float>& bounds, const float* values, int count);
void widen(LaneBounds<double>& bounds, const double* values, int count);

}  // namespace laplace::heat
