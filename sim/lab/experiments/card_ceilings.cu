// The two roofs of a card: a vector add does nothing but move memory, and a
// loop of multiply-adds does nothing but compute.
#include "sim/lab/card.hpp"

namespace laplace::lab {
namespace {

constexpr int threads = 256;
// Independent of each other, so that none waits for the last one's result.
constexpr int chains = 8;
constexpr int turns = 4096;

__global__ void add_vectors(const float4* a, const float4* b, float4* c) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 p = a[i];
  const float4 q = b[i];
  c[i] = {p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w};
}

template <class Real>
__global__ void multiply_add(Real factor, Real* out) {
  Real x[chains];
  for (int k = 0; k < chains; ++k) x[k] = Real(threadIdx.x + k);
#pragma unroll 64
  for (int turn = 0; turn < turns; ++turn) {
    for (int k = 0; k < chains; ++k) x[k] = fma(x[k], factor, Real(1));
  }
  for (int k = 1; k < chains; ++k) x[0] += x[k];
  out[blockIdx.x * blockDim.x + threadIdx.x] = x[0];
}

template <class Real>
Finding time_multiply_add(const Setup& setup) {
  select_card(setup);
  const int blocks = 48 * setup.device.multiprocessors;
  const cuda::Buffer<Real> out(std::size_t(blocks) * threads);
  const double seconds = time_launches(
      setup, [&] { multiply_add<<<blocks, threads>>>(Real(0.5), out.data()); });
  return {seconds, 2.0 * chains * turns * double(out.size()), "FLOP"};
}

}  // namespace

Finding card_memory(const Setup& setup) {
  select_card(setup);
  // Far more than any cache holds.
  const int count = setup.device.memory_bytes >> 33U > 0 ? 1 << 24 : 1 << 22;
  const cuda::Buffer<float4> all(3 * std::size_t(count));
  const std::size_t bytes = all.size() * sizeof(float4);
  cuda::check(cudaMemset(all.data(), 1, bytes), "filling the vectors");
  float4* a = all.data();
  float4* b = a + count;
  const double seconds = time_launches(setup, [&] {
    add_vectors<<<count / threads, threads>>>(a, b, b + count);
  });
  return {seconds, double(bytes), "B"};
}

Finding card_fma_single(const Setup& setup) {
  return time_multiply_add<float>(setup);
}
Finding card_fma_double(const Setup& setup) {
  return time_multiply_add<double>(setup);
}

}  // namespace laplace::lab
