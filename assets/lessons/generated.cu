#include "sim/core/expr/functions.hpp"

using Real = float;

// The parts of the formulas that are the same in all cells.
struct Numbers {
  const laplace::TableView* tables;
  Real fixed[1];
  Real timed[8][2];
};

template <class At>
__device__ void source(const Numbers& numbers, int stage,
                       const At& at, Real* out) {
  const Real v0 = at.x() - numbers.timed[stage][0];
  const Real v1 = v0 * v0;
  const Real v2 = at.y() - numbers.timed[stage][1];
  const Real v3 = v2 * v2;
  const Real v4 = v1 + v3;
  const Real v5 = -v4;
  const Real v6 = v5 * numbers.fixed[0];
  const Real v7 = exp(v6);
  out[0] = v7;
}

constexpr int dimensions = 2;
constexpr int fields = 1;
constexpr int order = 1;
constexpr int stages = 8;
#include "sim/heat/generated/linear.cuh"

constexpr int block_threads = 128;
constexpr bool rows_are_aligned = true;
#include "sim/heat/generated/fused.cuh"
