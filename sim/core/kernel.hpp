// What the kernel tables of all problems have in common.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/anatomy.hpp"
#include "sim/core/device.hpp"
#include "sim/core/ranks.hpp"

struct CUstream_st;

namespace laplace {

enum class Precision { float32, float64 };

constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::float32 ? "single" : "double";
}

constexpr std::size_t bytes_of(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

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
  Anatomy anatomy{};
  bool threaded = false;
  bool is_wrong = false;  // on purpose, for a lesson; only the window runs it
  bool is_tree = false;   // of gravity: approximate, and N log N

  constexpr Processor processor() const {
    return shape == BlockShape::none ? Processor::cpu : Processor::cuda;
  }
  constexpr bool takes_block() const {
    return shape != BlockShape::none && shape != BlockShape::library;
  }
};

// Where and how a simulation runs, with nothing left on "auto".
struct Placement {
  KernelInfo kernel;
  Device device;
  Block block;
  int threads = 1;
  Precision precision = Precision::float64;
  const Ranks* ranks = &Ranks::alone();
};

struct Launch : Placement {
  CUstream_st* stream = nullptr;
};

}  // namespace laplace
