// A user's own .cu or .cl file, as the layers below its compiler see it.
// sim/run/own/kernel_files.hpp makes it a row of a kernel table.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/device/kernel.hpp"

namespace laplace {

inline bool names_opencl_file(std::string_view name) {
  return name.ends_with(".cl");
}

inline bool names_kernel_file(std::string_view name) {
  return name.ends_with(".cu") || names_opencl_file(name);
}

enum class KernelFunction { forces, potential, diffusion };

struct KernelFault {
  int line = 0;  // 0 if there is none to blame
  std::string message;
  std::string hint;
};

struct KernelVerdict {
  // Not if it does not compile, crashes, never ends or goes out of bounds.
  bool may_run = true;
  std::vector<KernelFault> faults;  // none for a right kernel
};

// One version of the file, for one problem. Any thread may use it.
class KernelFile {
 public:
  virtual ~KernelFile() = default;

  // Compiles it, and tries it in a child process with that block and so many bodies or cells. The
  // verdict is remembered.
  virtual KernelVerdict try_out(const Device& device, Block block,
                                std::array<int, 2> work) const = 0;
  // Only after a verdict that it may run, and not for OpenCL, whose launchers compile `text`.
  // `arguments` are as for cudaLaunchKernel.
  virtual void launch(KernelFunction function, const Launch& launch, std::array<int, 2> work,
                      std::span<void*> arguments) const = 0;
  virtual bool has(KernelFunction function) const = 0;
  // Empty until it has been tried on a GPU.
  virtual std::string ptx() const = 0;

  std::string name;    // of its row
  std::string path;    // absolute; empty for text that is not on a disk
  std::string text;    // UTF-8
  std::string sha256;  // of the file's bytes
  bool is_gravity = true;
  Block default_block;
  std::array<int, 2> per_thread{1, 1};
  std::size_t shared_bytes = 0;
};

// A line for each, as a compiler would print it: "mine.cu:12: ...".
std::string describe_faults(const KernelFile& file, const std::vector<KernelFault>& faults);

}  // namespace laplace
