// From what the user asked for in [compute] to a device, a kernel and a block size.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/device/kernel.hpp"

namespace laplace {

struct DeviceRequest {
  static constexpr int any = -1;  // each rank of a machine takes the next GPU

  Processor processor = Processor::cpu;
  int index = any;

  std::string text() const {
    const bool has_index = processor != Processor::cpu && index != any;
    return std::string(name_of(processor)) + (has_index ? ":" + std::to_string(index) : "");
  }
};

// An empty optional stands for "auto".
struct Compute {
  std::optional<DeviceRequest> device;
  std::optional<std::string> kernel;
  std::optional<Block> block;
  int threads = 0;
  Precision precision = Precision::float64;
  std::optional<std::string> kernel_sha256{};  // of a kernel file, once it has been placed
  bool divides = false;                        // the bodies among the ranks
};

struct GpuChoice {
  std::string_view kernel;
  std::optional<Block> block{};  // if not the kernel's default
};

// What "auto" means for one problem of one size. It never depends on a timing, or results would
// not be repeatable.
struct Recommendation {
  std::string_view cpu_kernel;
  std::function<GpuChoice(const Device& gpu)> for_gpu;  // if empty, the table's first kernel
  bool too_small_for_a_gpu = false;
};

// These throw InputError.
std::optional<DeviceRequest> parse_device(std::string_view text);
std::optional<Block> parse_block(std::string_view text);
Precision parse_precision(std::string_view text);
KernelInfo find_kernel(const std::vector<KernelInfo>& kernels, std::string_view name);

// By its index, or the first. Throws InputError or RunError if it is missing or unusable.
const Device& find_opencl_device(int index);

// Why the kernel cannot run on this machine without OpenCL; empty if it can.
std::string why_unavailable(const KernelInfo& kernel);

// The nearest to `request` that the kernel can take.
Block choose_block(const KernelInfo& kernel, const std::optional<Block>& request);

Placement place(const Compute& compute, const std::vector<KernelInfo>& kernels,
                const Recommendation& recommended, const Ranks& ranks = Ranks::alone());

// "kernel symmetric, block 128, single precision, on device cuda:0 (NVIDIA H100)"
std::string describe(const Placement& placement);

}  // namespace laplace
