#pragma once

#include <atomic>

#include "sim/core/portable.hpp"

namespace laplace {

// Returns the value before.
LAPLACE_PORTABLE int fetch_add(int& counter, int amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, amount);
#else
  return std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
#endif
}

}  // namespace laplace
