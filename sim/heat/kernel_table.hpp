#pragma once

#include <span>

#include "sim/core/placement.hpp"
#include "sim/heat/medium.hpp"
#include "sim/heat/settings.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {

// With one, a sweep's `out` is the present field.
enum class Grids { two, one };

// The problems that a kernel takes. See Settings::beyond_a_plate.
enum class Reach { plate, constant_medium, everything };

struct Kernel : KernelInfo {
  LaunchSweep* launch;  // null for a CUDA kernel in a CPU build
  Reach reach = Reach::plate;
  LaunchMediumSweep* launch_medium = nullptr;
  Grids grids = Grids::two;
  int whole_passes = 1;  // it is at its best on a multiple of this many steps
};

std::span<const Kernel> kernel_table();

Recommendation recommend_kernels(const Settings& settings, Precision precision, int ranks);

// Why the kernel cannot run this problem; empty if it can.
std::string why_unsuited(std::string_view kernel, const Settings& settings);

}  // namespace laplace::heat
