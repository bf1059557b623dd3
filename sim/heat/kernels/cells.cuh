// Neighbouring cells of one row, as a thread holds them in registers.
#pragma once

#include <array>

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

// The shape of a thread's cells in one layer.
template <class Real_, int rows_, int columns_>
struct PatchOf {
  using Real = Real_;
  static constexpr int rows = rows_;
  static constexpr int columns = columns_;
  using Row = Cells<Real, columns>;
  using Patch = std::array<Row, rows>;

  template <class Visit>
  static __device__ __forceinline__ void for_each_cell(const Visit& visit) {
#pragma unroll
    for (int j = 0; j < rows; ++j) {
#pragma unroll
      for (int k = 0; k < columns; ++k) visit(j, k);
    }
  }
};

}  // namespace laplace::heat
