// Neighbouring cells of one row, as a thread holds them in registers.
#pragma once

namespace laplace::heat {

template <class Real, int count>
struct alignas(16) Cells {
  Real at[count];

  // These move 16 bytes an instruction, so `first` must be aligned to that.
  __device__ void load(const Real* first) {
    *this = *reinterpret_cast<const Cells*>(first);
  }
  __device__ void store(Real* first) const {
    *reinterpret_cast<Cells*>(first) = *this;
  }

  // For a result that the pass will not read again: it leaves the cache first.
  __device__ void store_for_good(Real* first) const {
#pragma unroll
    for (int k = 0; k < int(sizeof(Cells) / sizeof(float4)); ++k) {
      __stcs(reinterpret_cast<float4*>(first) + k,
             reinterpret_cast<const float4*>(this)[k]);
    }
  }

  // The cells on either side, which the neighbouring lanes hold.
  __device__ Real west() const { return __shfl_up_sync(~0U, at[count - 1], 1); }
  __device__ Real east() const { return __shfl_down_sync(~0U, at[0], 1); }
};

}  // namespace laplace::heat
