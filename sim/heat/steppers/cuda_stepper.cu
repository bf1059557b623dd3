#include "sim/device/cuda/backend.cuh"
#include "sim/heat/solve/backend_conductivity.hpp"
#include "sim/heat/steppers/backend_stepper.hpp"

namespace laplace::heat {

std::unique_ptr<Stepper> make_cuda_stepper(const StepperSetup& setup) {
  return make_backend_stepper<cuda::Backend>(setup);
}

std::vector<EffectiveConductivity> solve_composite_on_gpu(const Composite& composite,
                                                          const std::vector<int>& axes,
                                                          double tolerance,
                                                          const Placement& placement,
                                                          const std::function<void()>& pause) {
  return solve_composite<cuda::Backend>(composite, axes, tolerance, placement, pause);
}

}  // namespace laplace::heat
