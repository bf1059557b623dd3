// The extremes of some values over all cells and stages, from which the host
// tells afterwards whether the steps were stable. Each range holds 0.
#pragma once

// Numbers of one sign are in the order of their bits.
__device__ inline void raise_to(float* size, float value) {
  atomicMax((unsigned*)size, __float_as_uint(value));
}
__device__ inline void raise_to(double* size, double value) {
  atomicMax((unsigned long long*)size, __double_as_longlong(value));
}

template <int count>
struct Watch {
  Real low[count] = {};
  Real high[count] = {};
  Real zero_if_finite = 0;

  __device__ void add(int k, Real value) {
    low[k] = fmin(low[k], value);
    high[k] = fmax(high[k], value);
  }
  __device__ void check(Real value) {
    zero_if_finite = fma(Real(0), value, zero_if_finite);
  }

  // All threads of the block call it. First each warp agrees, and then the
  // block, since atomics on one address take turns.
  __device__ void publish(Real* extremes, bool counts) const {
    constexpr int size = 2 * count + 1;
    __shared__ Real of_block[size];
    for (int k = threadIdx.x; k < size; k += blockDim.x) of_block[k] = 0;
    __syncthreads();
    const auto gather = [&](int k, Real own) {
      own = counts ? fabs(own) : 0;
      for (int lanes = 16; lanes > 0; lanes /= 2)
        own = fmax(own, __shfl_xor_sync(~0U, own, lanes));
      if (threadIdx.x % 32 == 0 && own > 0) raise_to(of_block + k, own);
    };
#pragma unroll
    for (int k = 0; k < count; ++k) {
      gather(2 * k, low[k]);
      gather(2 * k + 1, high[k]);
    }
    gather(2 * count, zero_if_finite == 0 ? 0 : 1);
    __syncthreads();
    for (int k = threadIdx.x; k < size; k += blockDim.x) {
      if (of_block[k] > 0) raise_to(extremes + k, of_block[k]);
    }
  }
};
