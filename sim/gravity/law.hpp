#pragma once

namespace laplace::gravity {

// A mass m at distance r gives the potential -g m / sqrt(r² + softening²).
struct Law {
  double g = 1;
  double softening = 0;
};

}  // namespace laplace::gravity
