// Loops over the host's cores.
#pragma once

#include <algorithm>
#include <cstdint>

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

}  // namespace laplace
