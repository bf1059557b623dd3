#include <algorithm>

#include <fmt/format.h>

#include "sim/device/device.hpp"

namespace laplace {

int arithmetic_slowdown(const Device& device, Precision precision) {
  if (device.is_cpu() || precision == Precision::float32) return 1;
  // OpenCL does not say, and most GPUs that need it are slow.
  if (device.is_opencl()) return device.traits.is_gpu ? 8 : 1;
  return std::max(1, single_to_double_ratio(device) / 2);
}

// A thread counts as one AVX2 vector of four lanes. By the rates of `cpu-simd` and of the H100 in
// docs/performance.md, that is a quarter of what a core with AVX-512 gives.
bool cpu_outruns_in_double(const Device& gpu, int threads) {
  constexpr int lanes_per_thread = 4;
  if (arithmetic_slowdown(gpu, Precision::float64) == 1) return false;
  const int single_lanes = gpu.multiprocessors * (gpu.capability <= 80 ? 64 : 128);
  return lanes_per_thread * threads > single_lanes / single_to_double_ratio(gpu);
}

std::string why_too_old(const Device& gpu) {
  if (gpu.capability >= 70) return {};
  return fmt::format("it has compute capability {}.{}, and Laplace needs 7.0 or later",
                     gpu.capability / 10, gpu.capability % 10);
}

std::string explain_missing_code(const Device& gpu, int toolkit) {
  // CUDA 13 compiles for nothing before Turing.
  const bool needs_cuda_12 = gpu.capability < 75 && toolkit >= 13000;
  return fmt::format("this build has no code for it: build with {}-DCMAKE_CUDA_ARCHITECTURES={}",
                     needs_cuda_12 ? "CUDA toolkit 12 and " : "", gpu.capability);
}

}  // namespace laplace
