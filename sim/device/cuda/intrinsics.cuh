// Single instructions that the tuned kernels use.
#pragma once

#include <cstdint>

namespace laplace::cuda {

// Starts a line on its way from memory to the L2 cache. Unlike an early load, it holds no register.
__device__ inline void prefetch_to_cache(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// The same, to this multiprocessor's own cache.
__device__ inline void prefetch_to_l1(const void* address) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

// For a value that every lane of the warp already agrees on. Taking it from lane 0 proves that to
// the compiler, which can then drop its divergence checks from the loops that depend on it.
template <class T>
__device__ T uniform(T value) {
  return __shfl_sync(~0U, value, 0);
}

// The same value, as if it were new. What follows from it is then not worked out ahead of a loop
// and kept in registers, which a seldom taken branch would not repay.
__device__ inline int afresh(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

// The same for a pointer into global memory. It is then worked out once, and not again in each use.
template <class T>
__device__ T* afresh(T* pointer) {
  asm volatile("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

// The compiler must have the value by here. Left to itself, it may put all of a long loop body's
// arithmetic off to the end, and run out of registers.
__device__ inline void finish(float& value) {
  asm volatile("" : "+f"(value));
}
__device__ inline void finish(double& value) {
  asm volatile("" : "+d"(value));
}

// Every lane of the warp must call it.
__device__ inline int least_in_warp(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(~0U, value);
#else
  for (int apart = 16; apart > 0; apart /= 2)
    value = min(value, __shfl_xor_sync(~0U, value, apart));
  return value;
#endif
}

// By a clock that all multiprocessors share.
__device__ inline std::uint64_t nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

}  // namespace laplace::cuda
