#pragma once

#include <cstdint>

namespace laplace {

// When each of a run of equal steps begins. It counts from the run's origin, so that a time has the
// same bits however the run is cut up.
struct Timeline {
  double dt = 0;
  double origin = 0;
  std::int64_t taken = 0;  // since the origin

  double after(std::int64_t steps) const {
    return origin + static_cast<double>(taken + steps) * dt;
  }
  Timeline skipping(std::int64_t steps) const { return {dt, origin, taken + steps}; }
};

}  // namespace laplace
