#pragma once

#include <optional>
#include <string>

#include "sim/device/placement.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace {

// What the command line said to use. No device stands for the first GPU, if there is one.
struct Machine {
  std::optional<DeviceRequest> device;
  int threads = 0;
  bool takes_opencl = false;  // an OpenCL GPU, unasked, where CUDA has none

  // The one that runs the GPU kernels, or null if none does.
  const Device* opencl_device() const;
  // Why no CUDA kernel is run; empty if they are.
  std::string why_no_cuda() const;
  // Why no GPU kernel is run by either back end; empty if some are.
  std::string why_no_gpu() const { return opencl_device() != nullptr ? "" : why_no_cuda(); }
  // The same, but empty also where no GPU is installed or wanted.
  std::string gpu_fault() const;
  // "Xeon, 16 threads"
  std::string describe_cpu() const;
  // Of that GPU, or else the CPU.
  const Device& best_device() const;
  // For a .cu or a .cl file: one that takes its language, or else the CPU.
  const Device& device_for_file(std::string_view name) const;
};

// From settings of compute.device and compute.threads. Throws InputError if there is no such GPU.
Machine read_machine(const io::Overrides& overrides);
// The same for `view` and `bench`, which take an OpenCL GPU unasked.
Machine read_machine_with_opencl(const io::Overrides& overrides);

}  // namespace laplace
