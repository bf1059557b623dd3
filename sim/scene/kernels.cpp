#include "sim/scene/kernels.hpp"

#include "sim/gravity/kernel_table.hpp"
#include "sim/heat/kernel_table.hpp"

namespace laplace {

std::vector<KernelInfo> gravity_kernels() {
  return gravity::kernel_table().list<KernelInfo>();
}

std::vector<KernelInfo> heat_kernels() {
  return heat::kernel_table().list<KernelInfo>();
}

std::vector<KernelInfo> kernels_for(const Scene& scene) {
  return scene.gravity() != nullptr ? gravity_kernels() : heat_kernels();
}

}  // namespace laplace
