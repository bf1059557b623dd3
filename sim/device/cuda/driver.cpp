#include "sim/device/cuda/driver.hpp"

#include <fmt/format.h>

#include "sim/device/cuda/handles.hpp"

namespace laplace::cuda {

const SharedLibrary& driver() {
  // Never closed, since the runtime calls it while the process ends.
  static const SharedLibrary& library = *new SharedLibrary("libcuda.so.1");
  if (!library) throw RunError("the NVIDIA driver's libcuda.so.1 cannot be loaded");
  return library;
}

void check(CUresult result, const char* doing) {
  if (result == CUDA_SUCCESS) return;
  const char* reason = nullptr;
  if (LAPLACE_DRIVER(cuGetErrorString)(result, &reason) != CUDA_SUCCESS) reason = "unknown error";
  throw RunError(fmt::format("CUDA failed while {}: {}", doing, reason));
}

LoadedFunction::LoadedFunction(int device, const std::string& image, const std::string& symbol)
    : module_(nullptr, Unload{device}) {
  check(select_gpu(device), "selecting the GPU");  // which also makes its context current
  CUmodule module = nullptr;
  check(LAPLACE_DRIVER(cuModuleLoadData)(&module, image.c_str()), "loading a kernel");
  module_.reset(module);
  check(LAPLACE_DRIVER(cuModuleGetFunction)(&function_, module, symbol.c_str()),
        "finding a kernel");
}

int LoadedFunction::resident_blocks(int threads) const {
  int blocks = 0;
  check(LAPLACE_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function_, threads, 0),
        "asking for the occupancy");
  return blocks;
}

void LoadedFunction::launch(std::array<int, 2> grid, std::array<int, 2> block,
                            std::size_t shared_bytes, void** arguments, CUstream stream) const {
  static auto* const launch_kernel = LAPLACE_DRIVER(cuLaunchKernel);
  if (shared_bytes > 0) {
    check(LAPLACE_DRIVER(cuFuncSetAttribute)(function_,
                                             CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                             static_cast<int>(shared_bytes)),
          "asking for shared memory");
  }
  check(launch_kernel(function_, grid[0], grid[1], 1, block[0], block[1], 1,
                      static_cast<unsigned>(shared_bytes), stream, arguments, nullptr),
        "launching the kernel");
}

// A failure here means that the context is gone, and the module with it.
void LoadedFunction::Unload::operator()(CUmodule module) const noexcept {
  auto* unload = driver().find<decltype(cuModuleUnload)>("cuModuleUnload");
  if (cudaSetDevice(device) != cudaSuccess || unload(module) != CUDA_SUCCESS) forget_error();
}

}  // namespace laplace::cuda
