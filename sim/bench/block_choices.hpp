// The blocks that a sweep tries, and that the window offers.
#pragma once

#include <vector>

#include "sim/core/portable.hpp"
#include "sim/device/kernel.hpp"

namespace laplace {

inline std::vector<Block> block_choices(const KernelInfo& kernel) {
  if (!kernel.takes_block()) return {};
  if (kernel.shape == BlockShape::plane) {
    return {{4, 4}, {8, 4}, {8, 8}, {32, 4}, {32, 8}, {16, 16}, {8, 32}, {32, 16}, {32, 32}};
  }
  std::vector<Block> blocks;
  const int smallest = kernel.shape == BlockShape::warps ? warp_size : 8;
  for (int threads = smallest; threads <= max_block_threads; threads *= 2) {
    blocks.push_back({threads});
  }
  return blocks;
}

// Those that the device can launch.
inline std::vector<Block> block_choices(const KernelInfo& kernel, const Device& device) {
  std::vector<Block> blocks = block_choices(kernel);
  std::erase_if(blocks, [&](Block block) { return block.threads() > device.traits.most_threads; });
  return blocks;
}

}  // namespace laplace
