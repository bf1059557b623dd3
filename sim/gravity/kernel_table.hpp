#pragma once

#include <span>

#include "sim/core/placement.hpp"
#include "sim/gravity/pass.hpp"

namespace laplace::gravity {

struct Kernel : KernelInfo {
  MakePairSum* make;  // null for a CUDA kernel in a CPU build
};

std::span<const Kernel> kernel_table();

Recommendation recommend_kernels(int bodies, Precision precision);

}  // namespace laplace::gravity
