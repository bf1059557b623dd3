#pragma once

#include <cstdint>

#include "sim/core/portable.hpp"

namespace laplace {

// One rank's part of some work.
struct Share {
  int rank = 0;
  int ranks = 1;

  // A run of consecutive items. Those of two ranks differ in size by one at most.
  constexpr Range of(Range all) const {
    const auto cut = [&](std::int64_t k) {
      return all.begin + static_cast<int>(k * all.size() / ranks);
    };
    return {cut(rank), cut(rank + 1)};
  }

  // Items that differ in cost are dealt out like cards: how many of `items` this rank gets, and
  // which is its k-th.
  constexpr int dealt_count(int items) const { return divide_up(items - rank, ranks); }
  constexpr int dealt(int k) const { return k * ranks + rank; }
};

}  // namespace laplace
