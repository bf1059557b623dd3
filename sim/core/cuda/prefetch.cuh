#pragma once

namespace laplace::cuda {

// Starts a line on its way from memory to the L2 cache. Unlike an early load, it holds no register.
__device__ inline void prefetch_to_cache(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

}  // namespace laplace::cuda
