#include "sim/device/cuda/backend.cuh"
#include "sim/gravity/backend_array_sum.hpp"
#include "sim/gravity/divided/divided_engine.hpp"

namespace laplace::gravity {

std::unique_ptr<Engine> make_cuda_engine(const Bodies& bodies, const EngineSetup& setup) {
  return make_engine_on<cuda::Backend>(bodies, setup);
}

ArraySums sum_on_gpu(const ArrayBodies& arrays, Want want, const EngineSetup& setup) {
  return sum_on_backend<cuda::Backend>(arrays, want, setup);
}

}  // namespace laplace::gravity
