#include "sim/core/build.hpp"
#include "sim/device/cpu/backend.hpp"
#include "sim/heat/solve/backend_conductivity.hpp"

namespace laplace::heat {

std::vector<EffectiveConductivity> find_effective_conductivity(const Composite& composite,
                                                               const std::vector<int>& axes,
                                                               double tolerance,
                                                               const Placement& placement,
                                                               const std::function<void()>& pause) {
  const auto solve = placement.device.is_cuda() ? LAPLACE_IF_CUDA(solve_composite_on_gpu)
                                                : solve_composite<CpuBackend>;
  return solve(composite, axes, tolerance, placement, pause);
}

}  // namespace laplace::heat
