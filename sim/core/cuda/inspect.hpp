#pragma once

#include <functional>

#include <cuda_runtime_api.h>

#include "sim/core/anatomy.hpp"

namespace laplace::cuda {

// Describes the main kernel that `launch` would queue on the stream, and runs nothing. The launch
// is captured into a graph, so kernels need no code for this, and users no profiler rights.
LaunchFacts inspect(cudaStream_t stream, const std::function<void()>& launch);

// The same for a launch whose function, grid, block and shared memory are known.
LaunchFacts describe_launch(const cudaKernelNodeParams& launch);

}  // namespace laplace::cuda
