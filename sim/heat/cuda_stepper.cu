#include "sim/core/cuda/backend.cuh"
#include "sim/heat/backend_stepper.hpp"

namespace laplace::heat {

std::unique_ptr<Stepper> make_cuda_stepper(const StepperSetup& setup) {
  return make_backend_stepper<cuda::Backend>(setup);
}

}  // namespace laplace::heat
