// The orbits about the heaviest body, for the window to chart.
#pragma once

#include <vector>

#include "sim/gravity/bodies.hpp"

namespace laplace {

struct OrbitChart {
  // As many as one list of Dear ImGui's can draw.
  static constexpr int most_orbits = 12'000;

  struct Orbit {
    double a;
    double e;
    double mass;
  };

  std::vector<Orbit> orbits;  // the bound ones
  RangeOf<double> axes;       // the semi-major axes to show
  double largest_e = 0.05;
  double shown_share = 1;  // of the bodies

  // It keeps the ranges of `before`, which may be null, as far as they still do.
  OrbitChart(const gravity::Bodies& bodies, double g, const OrbitChart* before);
};

}  // namespace laplace
