// The conductivity of a volume of labelled cells as a whole: two opposite faces are held at 1 and
// 0, and the rest are insulated.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sim/device/kernel.hpp"
#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

// Its cells are cubes.
struct Composite {
  int dimensions;
  Cell cells;
  std::vector<std::uint8_t> phases;    // of each cell, row by row
  std::vector<double> conductivities;  // of each phase: 0 or more
};

struct EffectiveConductivity {
  double value;  // 0 if no path joins the two faces
  int iterations;
  double seconds;  // with the solver's set-up
};

// Along each of those axes, to about that share of the value. `pause` is called often, and may
// throw. Throws RunError.
std::vector<EffectiveConductivity> find_effective_conductivity(const Composite& composite,
                                                               const std::vector<int>& axes,
                                                               double tolerance,
                                                               const Placement& placement,
                                                               const std::function<void()>& pause);

}  // namespace laplace::heat
