// The kernels that a scene may name.
#pragma once

#include <vector>

#include "sim/scene/scene.hpp"

namespace laplace {

std::vector<KernelInfo> gravity_kernels();
std::vector<KernelInfo> heat_kernels();
std::vector<KernelInfo> kernels_for(const Scene& scene);

}  // namespace laplace
