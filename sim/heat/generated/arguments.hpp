// What the host gives the kernels that are generated for heat. NVRTC compiles
// this too, and has no standard headers.
#pragma once

#include "sim/core/expr/functions.hpp"

namespace laplace::heat {

// Fields follow one another in each array.
template <class Real>
struct KernelGrid {
  int cells[3];
  bool wraps[3];
  long long pitch;
  long long field_stride;
  const Real* centres[3];  // along each axis
  const double* exact_centres[3];
};

// Some columns and rows of a 2D grid. The ends are not in it.
struct Rectangle {
  int left, right, bottom, top;
};

// A step of forward Euler, or half of one of Heun's method.
template <class Real>
struct KernelStage {
  const Real* in;
  const Real* start;  // of the step, in Heun's second stage; or else null
  Real* out;
  bool is_first;               // of those that the host has asked for at once
  int first_layer, end_layer;  // along the last axis; the rest are left out
  Rectangle hole;              // which is left out too
  unsigned count;              // of the cells outside the hole
};

// What a stage adds to a cell is
//   offset + own · (the cell) + scale · core + Σ share · (what an axis brings).
// That is the second difference, or with a conductivity that varies, the sum of
// each face's rise times the two conductivities beside it.
template <class Real>
struct StageFactors {
  Real offset, own, scale;
  Real shares[3];
};

// Of a wall that does not change, and is linear in the value of its surface.
struct LinearFace {
  double input;
  double conductance;
  // For a conductivity that varies: that at a wall that is held, or else the
  // one at which half a cell conducts as well as the wall convects.
  double outer;
  bool is_held;

  LAPLACE_PORTABLE double inflow(double value) const {
    return input - conductance * value;
  }
  LAPLACE_PORTABLE double share(double conductivity) const {
    if (is_held) return conductivity + outer;
    return outer == 0 ? 1 : conductivity / (conductivity + outer);
  }
};

// For reactions.cuh.
template <class Real>
struct ReactionScheme {
  StageFactors<Real> factors[8];
  const LinearFace* walls[8][6];  // null if insulated or periodic
  double wall_scales[3];
  // The size of the least and of the greatest of each value that is watched,
  // and then a number that is not 0 if a cell is not finite.
  Real* extremes;
};

// For linear.cuh. See Medium.
template <class Real>
struct LinearScheme {
  Real rate;
  Real couplings[2];
  const Real* wall_couplings[4];
  const Real* wall_values[4];
  bool gives_heat[4];
};

}  // namespace laplace::heat
