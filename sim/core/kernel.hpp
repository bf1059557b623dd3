// What the kernel tables of all problems have in common.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/device.hpp"

struct CUstream_st;

namespace laplace {

enum class Precision { float32, float64 };

constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::float32 ? "single" : "double";
}

constexpr std::size_t bytes_of(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

struct Block {
  int x = 0;
  int y = 1;

  constexpr int threads() const { return x * y; }
  constexpr bool operator==(const Block&) const = default;
  std::string text() const { return std::to_string(x) + (y == 1 ? "" : "x" + std::to_string(y)); }
};

enum class BlockShape {
  none,   // a CPU kernel
  line,   // any number of threads
  warps,  // a line of whole warps
  plane,  // x by y threads
};

struct KernelInfo {
  std::string_view name;
  std::string_view lesson;
  BlockShape shape = BlockShape::none;
  Block default_block{};
  bool threaded = false;

  constexpr Processor processor() const {
    return shape == BlockShape::none ? Processor::cpu : Processor::cuda;
  }
};

// Where and how a simulation runs, with nothing left on "auto".
struct Placement {
  KernelInfo kernel;
  Device device;
  Block block;
  int threads = 1;
  Precision precision = Precision::float64;
};

struct Launch : Placement {
  CUstream_st* stream = nullptr;
};

}  // namespace laplace
