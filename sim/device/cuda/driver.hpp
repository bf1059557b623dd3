// The driver's own interface, for what the runtime can do only with kernels that nvcc linked in.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include <cuda.h>

#include "sim/core/system/shared_library.hpp"

namespace laplace::cuda {

const SharedLibrary& driver();

// cuda.h renames some functions to their newest version, so the name is expanded before it is used.
#define LAPLACE_DRIVER_SYMBOL(symbol) ::laplace::cuda::driver().get<decltype(symbol)>(#symbol)
#define LAPLACE_DRIVER(function) LAPLACE_DRIVER_SYMBOL(function)

// Throws RunError, naming what was being done, unless `result` is a success.
void check(CUresult result, const char* doing);

// A kernel that was compiled at run time, loaded on one GPU.
class LoadedFunction {
 public:
  // `image` is a cubin, or PTX.
  LoadedFunction(int device, const std::string& image, const std::string& symbol);

  // On one multiprocessor.
  int resident_blocks(int threads) const;
  void launch(std::array<int, 2> grid, std::array<int, 2> block, std::size_t shared_bytes,
              void** arguments, CUstream stream) const;

 private:
  struct Unload {
    int device;
    void operator()(CUmodule module) const noexcept;
  };

  std::unique_ptr<CUmod_st, Unload> module_;
  CUfunction function_ = nullptr;
};

}  // namespace laplace::cuda
