#pragma once

#include <span>
#include <vector>

#include "render/size.hpp"

namespace laplace::render {

// Red, green and blue bytes, in rows from the bottom up.
struct Picture {
  static constexpr std::size_t channels = 3;

  Size size;
  std::vector<unsigned char> bytes;

  // A stretch of one row.
  std::span<unsigned char> pixels(int x, int y, int count) {
    return std::span(bytes).subspan(channels * size.width * y + channels * x, channels * count);
  }
};

}  // namespace laplace::render
