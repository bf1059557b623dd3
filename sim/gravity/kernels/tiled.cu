// One thread a body. The block copies a tile of sources into shared memory
// together, and then every thread reads it from there.
#include "sim/core/cuda/handles.hpp"
#include "sim/gravity/pass.hpp"

namespace laplace::gravity {

template <class Real, Want want>
__global__ void __launch_bounds__(max_block_threads)
    tiled(const Pass<Real, want> pass) {
  __shared__ Point<Real> tile[tile_size];

  const int i = pass.targets.begin + blockIdx.x * blockDim.x + threadIdx.x;
  // A thread with no body stays, to help with the copying.
  const bool has_body = i < pass.targets.end;
  const Point<Real> target = pass.targets.padded(i);
  Pull<double> total = has_body ? pass.pull_so_far(i) : Pull<double>{};

  for (int first = pass.sources.begin; first < pass.sources.end;
       first += tile_size) {
    const int count = min(tile_size, pass.sources.end - first);
    const int self = pass.self(i) - first;
    for (int j = threadIdx.x; j < count; j += blockDim.x) {
      tile[j] = pass.sources[first + j];
    }
    __syncthreads();  // Nobody reads the tile until it is whole.

    Pull<Real> sum{};
#pragma unroll 8
    for (int j = 0; j < count; ++j) pass.add(sum, target, tile[j], j == self);
    total += sum;
    __syncthreads();  // Nobody overwrites it until all have read it.
  }
  if (has_body) pass.pulls[i] = total;
}

void launch_tiled(const AnyPass& any_pass, const Launch& launch) {
  std::visit(
      [&](const auto& pass) {
        const int blocks = divide_up(pass.targets.size(), launch.block.x);
        tiled<<<blocks, launch.block.x, 0, launch.stream>>>(pass);
      },
      any_pass);
  cuda::check_launch("tiled");
}

}  // namespace laplace::gravity
