// The loops of an AnyBackend on a GPU. A .cu file lists each that is used, as in
//   template struct GpuLoop<Body>;
#pragma once

#include <numeric>

#include "sim/device/any_backend.hpp"
#include "sim/device/cuda/backend.cuh"

namespace laplace {

template <class Term, class Sum>
__global__ void sum_in_strides(Range range, const Term term, Sum* sums) {
  using Reduce = cub::BlockReduce<Sum, cuda::helper_block>;
  __shared__ typename Reduce::TempStorage scratch;
  Sum sum{};
  const int first = range.begin + blockIdx.x * cuda::helper_block + threadIdx.x;
  for (int i = first; i < range.end; i += gridDim.x * cuda::helper_block) sum = sum + term(i);
  sum = Reduce(scratch).Reduce(sum, [](const Sum& a, const Sum& b) { return a + b; });
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

template <class Body>
void GpuLoop<Body>::queue(const AnyBackend& backend, int count, const Body& body) {
  if (count == 0) return;
  const int blocks = divide_up(count, cuda::helper_block);
  cuda::for_each_index<<<blocks, cuda::helper_block, 0, backend.launch().stream>>>(count, body);
  cuda::check_launch("a loop");
}

template <class Term>
decltype(std::declval<Term>()(0)) GpuSum<Term>::find(const AnyBackend& backend, Range range,
                                                     const Term& term) {
  using Sum = decltype(term(0));
  static_assert(sizeof(Sum) <= AnyBackend::largest_sum);
  if (range.size() == 0) return {};
  const int blocks =
      std::min(divide_up(range.size(), cuda::helper_block), int{AnyBackend::most_sum_blocks});
  auto* sums = static_cast<Sum*>(backend.sum_memory());
  sum_in_strides<<<blocks, cuda::helper_block, 0, backend.launch().stream>>>(range, term, sums);
  cuda::check_launch("a reduction");
  backend.wait();
  return std::accumulate(sums, sums + blocks, Sum{});
}

}  // namespace laplace
