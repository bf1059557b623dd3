#pragma once

#include <span>

#include "sim/core/placement.hpp"
#include "sim/heat/medium.hpp"
#include "sim/heat/settings.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// Kernels that take many steps a pass are at their best on a multiple of this many.
inline constexpr int whole_passes = 72;

// With one, a sweep's `out` is the present field.
enum class Grids { two, one };

struct Kernel : KernelInfo {
  LaunchSweep* launch;  // null for a CUDA kernel in a CPU build
  bool takes_any_medium = false;
  LaunchMediumSweep* launch_medium = nullptr;
  Grids grids = Grids::two;
};

std::span<const Kernel> kernel_table();

Recommendation recommend_kernels(const Settings& settings);

// Why the kernel cannot run this problem; empty if it can.
std::string why_unsuited(std::string_view kernel, const Settings& settings);

}  // namespace laplace::heat
