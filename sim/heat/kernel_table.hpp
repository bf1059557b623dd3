#pragma once

#include <span>

#include "sim/core/placement.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// Kernels that take many steps a pass are at their best on a multiple of this many.
inline constexpr int whole_passes = 24;

// With one, a sweep's `out` is the present field.
enum class Grids { two, one };

struct Kernel : KernelInfo {
  LaunchSweep* launch;  // null for a CUDA kernel in a CPU build
  Grids grids = Grids::two;
};

std::span<const Kernel> kernel_table();

Recommendation recommend_kernels(std::int64_t cells);

}  // namespace laplace::heat
