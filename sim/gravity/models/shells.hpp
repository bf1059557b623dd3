#pragma once

#include <cmath>
#include <vector>

#include "sim/gravity/models/distribution.hpp"

namespace laplace::gravity {

// The softened gravity of mass that is spread over concentric spheres.
class Shells {
 public:
  explicit Shells(double softening) : softening_(softening) {}

  void add(double mass, const Distribution& radii) {
    double inner = 0;
    for (const double outer : geometric_series(softening_ / 10, radii.quantile(1), 300)) {
      shells_.push_back(
          {(inner + outer) / 2, mass * (radii.share_below(outer) - radii.share_below(inner))});
      inner = outer;
    }
  }

  // A shell's potential is -2 m / (near + far), with the softened distances to its two poles.
  double inward_pull(double radius) const {
    double pull = 0;
    for (const Shell& shell : shells_) {
      const double near = softened(radius - shell.radius);
      const double far = softened(radius + shell.radius);
      pull += 2 * shell.mass * ((radius - shell.radius) / near + (radius + shell.radius) / far) /
              ((near + far) * (near + far));
    }
    return pull;
  }

 private:
  struct Shell {
    double radius = 0;
    double mass = 0;
  };

  double softened(double span) const { return std::sqrt(span * span + softening_ * softening_); }

  double softening_;
  std::vector<Shell> shells_;
};

}  // namespace laplace::gravity
