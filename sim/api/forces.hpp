// The potential and the accelerations of a caller's arrays, with the bits of `laplace potential`.
#pragma once

#include <functional>

#include "sim/gravity/array_sum.hpp"
#include "sim/gravity/hermite/pull.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace {

struct ForceRequest {
  ArrayView masses;  // (n,), or one number
  ArrayView positions;
  gravity::Want want = gravity::Want::both;
  // Of [gravity] and [compute]. Positions on a GPU choose that one, unless these say otherwise.
  io::Overrides overrides;
  // Asked within a slow pass. A yes throws StepInterrupted.
  std::function<bool()> should_stop;
};

// The results are finite, and in the same place as the positions. Throws InputError or RunError.
gravity::ArraySums compute_forces(const ForceRequest& request);

// One for each body, on the host. The request's `want` has no bearing.
std::vector<gravity::AccelerationJerk> compute_jerks(const ForceRequest& request,
                                                     const ArrayView& velocities);

}  // namespace laplace
