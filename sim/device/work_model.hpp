// How a kernel divides its work, and what that costs: the stuff of the window's explanations.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace laplace {

struct Block {
  int x = 0;
  int y = 1;

  constexpr int threads() const { return x * y; }
  constexpr bool operator==(const Block&) const = default;
  std::string text() const { return std::to_string(x) + (y == 1 ? "" : "x" + std::to_string(y)); }
};

struct WorkShape {
  Block block;
  int batch = 1;  // the bodies that a thread holds, or the steps in a pass
  int real_bytes = 0;
  int nx = 0;  // the number of bodies, or the grid
  int ny = 1;
  int multiprocessors = 0;  // 0 with no GPU to ask
  bool wraps_x = false;
  bool wraps_y = false;
  bool has_square_cells = true;

  bool operator==(const WorkShape&) const = default;
};

// A model of one interaction or cell update. The bytes go to or from global memory.
struct Cost {
  double flops = 0;
  double bytes = 0;
};

struct Owner {
  int block = 0;
  int thread = 0;  // within the block; 32 in a row make a warp
};

// Who computes cell (x, y), or body x. Empty if that cannot be told.
using OwnerMap = std::function<Owner(int x, int y)>;

struct WorkModel {
  Cost (*cost)(const WorkShape&) = nullptr;
  OwnerMap (*owners)(const WorkShape&) = nullptr;  // null if it has no blocks, or hides them
  int usual_batch = 1;
};

// How many blocks each resource of a multiprocessor has room for.
struct BlockLimits {
  int warps = 0;
  int block_slots = 0;
  int registers = 0;
  int shared_memory = 0;
};

// A launch as the CUDA runtime reports it. OpenCL tells nothing of registers or occupancy.
struct LaunchFacts {
  std::string function;  // demangled; empty before CUDA 12.3
  int grid_x = 0;
  int grid_y = 0;
  Block block;
  int batch = 1;
  int registers = 0;     // a thread
  int local_bytes = 0;   // a thread: what did not fit in registers
  int shared_bytes = 0;  // a block
  int multiprocessors = 0;
  int warp_slots = 0;       // of a multiprocessor
  int resident_blocks = 0;  // on a multiprocessor
  BlockLimits limits;       // all 0 for a GPU that the toolkit does not know

  bool has_occupancy() const { return warp_slots > 0; }
  int warps_per_block() const { return (block.threads() + 31) / 32; }
  double occupancy() const {
    return static_cast<double>(resident_blocks * warps_per_block()) / warp_slots;
  }
};

}  // namespace laplace
