// Loops over the host's cores.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/core/portable.hpp"

namespace laplace {

// How many of the threads are worth waking for this many cheap operations.
inline int threads_for(std::int64_t operations, int available) {
  constexpr std::int64_t operations_per_thread = 32768;
  return static_cast<int>(
      std::clamp<std::int64_t>(operations / operations_per_thread, 1, available));
}

// For a loop whose size changes from call to call. GCC's OpenMP ends the threads that a smaller
// team leaves out, and starting them again costs more than such a loop.
inline int all_threads_or_one(std::int64_t operations, int available) {
  return threads_for(operations, available) > 1 ? available : 1;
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

// The same, with each thread's indices given at once.
template <class Body>
void for_each_run(std::int64_t count, int threads, const Body& body) {
  parallel_for(threads, threads, [&](std::int64_t k) {
    body(LongRange{count * k / threads, count * (k + 1) / threads});
  });
}

// Each thread sorts a run, and neighbouring runs are then merged.
template <class T>
void parallel_sort(std::vector<T>& values, int threads) {
  const auto run = [&](std::vector<T>& of, std::int64_t k) {
    return of.begin() + std::ssize(of) * std::min<std::int64_t>(k, threads) / threads;
  };
  parallel_for(threads, threads,
               [&](std::int64_t k) { std::sort(run(values, k), run(values, k + 1)); });
  std::vector<T> merged(threads > 1 ? values.size() : 0);
  for (std::int64_t width = 1; width < threads; width *= 2, values.swap(merged)) {
    parallel_for((threads - 1) / (2 * width) + 1, threads, [&](std::int64_t pair) {
      const std::int64_t first = 2 * width * pair;
      const auto middle = run(values, first + width);
      std::merge(run(values, first), middle, middle, run(values, first + 2 * width),
                 run(merged, first));
    });
  }
}

}  // namespace laplace
