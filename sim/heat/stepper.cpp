#include "sim/heat/stepper.hpp"

#include "sim/core/build.hpp"
#include "sim/core/cpu_backend.hpp"
#include "sim/core/table.hpp"
#include "sim/heat/backend_stepper.hpp"
#include "sim/heat/kernel_table.hpp"

namespace laplace::heat {

std::unique_ptr<Stepper> make_stepper(const Field& field, const Settings& settings,
                                      const Placement& placement) {
  const Kernel& kernel = find_row(kernel_table(), "kernel", placement.kernel.name);
  const auto make = placement.device.is_cuda() ? LAPLACE_IF_CUDA(make_cuda_stepper)
                                               : make_backend_stepper<CpuBackend>;
  return make({field, settings, placement, kernel});
}

}  // namespace laplace::heat
