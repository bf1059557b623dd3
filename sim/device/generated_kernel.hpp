// A kernel that Laplace writes for a scene's formulas, and compiles while it runs.
#pragma once

#include <array>

#include "sim/core/expr/table.hpp"
#include "sim/device/any_backend.hpp"

namespace laplace {

namespace cuda {
class LoadedFunction;
}

// Empty if NVRTC is there.
std::string why_no_compiler();
// Whether formulas can be compiled for this device. On a GPU, says once why not.
bool compiles_formulas(const Device& device);

// A kernel's arguments may take 4 KiB, and this much of that is for the formulas' numbers.
inline constexpr std::size_t most_number_bytes = 2816;

struct KernelSource {
  std::string text;  // it may include the files of embedded_kernel_headers()
  std::string symbol;
  bool flushes_subnormals = false;  // of floats
};

// Needs no GPU. No multiply-add is fused unless the source says so. Throws InputError without
// NVRTC.
std::string compile_generated(const KernelSource& source, int capability);

class GeneratedKernel {
 public:
  GeneratedKernel(const KernelSource& source, const Launch& launch);

  // On the whole GPU at once.
  int resident_blocks(int threads) const;
  // Each argument points to the bytes of one parameter.
  void queue(int blocks, int threads, std::initializer_list<const void*> arguments) const;

 private:
  std::shared_ptr<cuda::LoadedFunction> function_;
  Launch launch_;
};

// A formula's tables in a backend's memory.
class DeviceTables {
 public:
  DeviceTables(const AnyBackend& backend, const std::vector<std::shared_ptr<const Table>>& tables);

  const TableView* views() const { return views_.data(); }

 private:
  std::vector<DeviceArray<double>> columns_;
  DeviceArray<TableView> views_;
};

// The argument for a parameter that is itself a pointer.
template <class T>
const void* bytes_of_pointer(T* const& pointer) {
  return static_cast<const void*>(&pointer);
}

}  // namespace laplace
