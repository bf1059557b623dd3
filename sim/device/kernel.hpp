// What the kernel tables of all problems have in common.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/device/device.hpp"
#include "sim/device/ranks.hpp"
#include "sim/device/work_model.hpp"

struct CUstream_st;

namespace laplace {

class KernelFile;

enum class BlockShape {
  none,     // a CPU kernel
  line,     // any number of threads
  warps,    // a line of whole warps
  plane,    // x by y threads
  library,  // a library chooses
};

struct KernelInfo {
  std::string_view name;
  std::string_view idea;
  BlockShape shape = BlockShape::none;
  Block default_block{};
  WorkModel work_model{};
  bool threaded = false;
  // On purpose, for a lesson, so that only the window runs it. A file is found so when it is
  // placed.
  bool is_wrong = false;
  bool is_tree = false;                    // of gravity: approximate, and N log N
  bool is_emulated = false;                // a CUDA kernel whose blocks the CPU runs
  const KernelFile* file = nullptr;        // a user's own, which runs on any device
  std::optional<WorkModel> opencl_twin{};  // if there is a .cl file of its name

  // CUDA stands for any GPU here.
  constexpr Processor processor() const {
    return shape == BlockShape::none || is_emulated ? Processor::cpu : Processor::cuda;
  }
  constexpr bool runs_on(Processor other) const {
    return other == Processor::opencl ? opencl_twin.has_value() : other == processor();
  }
  constexpr bool takes_block() const {
    return shape != BlockShape::none && shape != BlockShape::library;
  }
};

template <class Row>
Row with_opencl_twin(Row kernel, std::optional<WorkModel> its_own_model = {}) {
  kernel.opencl_twin = its_own_model.value_or(kernel.work_model);
  return kernel;
}

// Where and how a simulation runs, with nothing left on "auto".
struct Placement {
  KernelInfo kernel;
  Device device;
  Block block;
  int threads = 1;
  Precision precision = Precision::float64;
  const Ranks* ranks = &Ranks::alone();
  bool divides_bodies = false;  // among several ranks
};

struct Launch : Placement {
  CUstream_st* stream = nullptr;
};

}  // namespace laplace
