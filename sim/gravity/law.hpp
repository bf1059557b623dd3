#pragma once

namespace laplace::gravity {

inline constexpr double default_theta = 0.5;

// A mass m at distance r gives the potential -g m / sqrt(r² + softening²).
struct Law {
  double g = 1;
  double softening = 0;
  // The tree kernels let a cell pull as one where it looks smaller than about this angle.
  double theta = default_theta;
};

}  // namespace laplace::gravity
