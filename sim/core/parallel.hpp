// Loops over the host's cores.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace laplace {

// How many of the threads are worth waking for this many cheap operations.
inline int threads_for(std::int64_t operations, int available) {
  constexpr std::int64_t operations_per_thread = 32768;
  return static_cast<int>(
      std::clamp<std::int64_t>(operations / operations_per_thread, 1, available));
}

// `body` must not throw. One thread never touches the OpenMP runtime.
template <class Body>
void parallel_for(std::int64_t count, int threads, const Body& body) {
  if (threads == 1) {
    for (std::int64_t index = 0; index < count; ++index) body(index);
    return;
  }
#pragma omp parallel for schedule(static) num_threads(threads)
  for (std::int64_t index = 0; index < count; ++index) body(index);
}

// Each thread sorts a run, and neighbouring runs are then merged.
template <class T>
void parallel_sort(std::vector<T>& values, int threads) {
  const auto run = [&](std::int64_t k) {
    return values.begin() + std::ssize(values) * std::min<std::int64_t>(k, threads) / threads;
  };
  parallel_for(threads, threads, [&](std::int64_t k) { std::sort(run(k), run(k + 1)); });
  for (std::int64_t width = 1; width < threads; width *= 2) {
    parallel_for((threads + width - 1) / (2 * width), threads, [&](std::int64_t pair) {
      const std::int64_t first = 2 * width * pair;
      std::inplace_merge(run(first), run(first + width), run(first + 2 * width));
    });
  }
}

}  // namespace laplace
