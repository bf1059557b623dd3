#pragma once

namespace laplace::cuda {

// For a value that every lane of the warp already agrees on. Taking it from lane 0 proves that to
// the compiler, which can then drop its divergence checks from the loops that depend on it.
template <class T>
__device__ T uniform(T value) {
  return __shfl_sync(~0U, value, 0);
}

}  // namespace laplace::cuda
