#pragma once

#include <span>

#include "sim/core/placement.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// Kernels that take many steps a pass are at their best on a multiple of this many.
inline constexpr int whole_passes = 24;

struct Kernel : KernelInfo {
  LaunchSweep* launch;  // null for a CUDA kernel in a CPU build
};

std::span<const Kernel> kernel_table();

Recommendation recommend_kernels(std::int64_t cells);

}  // namespace laplace::heat
