// Small pieces that compile for both the host and the device.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define LAPLACE_PORTABLE __host__ __device__ __forceinline__
// For long or rare code, which would crowd a kernel's registers.
#define LAPLACE_PORTABLE_CALL __host__ __device__ __noinline__ inline
#else
#define LAPLACE_PORTABLE inline
#define LAPLACE_PORTABLE_CALL inline
#endif

namespace laplace {

// The indices begin, begin + 1, ..., end - 1.
template <class Index>
struct RangeOf {
  Index begin = 0;
  Index end = 0;

  constexpr Index size() const { return end - begin; }
  constexpr bool contains(Index index) const { return begin <= index && index < end; }
};
using Range = RangeOf<int>;
using LongRange = RangeOf<std::int64_t>;

// A place in a grid, or the counts along its axes.
using Cell = std::array<int, 3>;

template <class Integer>
constexpr Integer divide_up(Integer count, Integer group) {
  return (count + group - 1) / group;
}

template <class Integer>
constexpr Integer round_up(Integer count, Integer group) {
  return divide_up(count, group) * group;
}

// Reductions add this many terms at a time, in a fixed order, whatever the number of threads.
inline constexpr int chunk_size = 4096;

inline constexpr int warp_size = 32;
inline constexpr int max_block_threads = 1024;

}  // namespace laplace
