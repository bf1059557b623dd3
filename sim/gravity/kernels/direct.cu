// One thread a body. Each reads every source straight from global memory.
// All the threads of a warp want the same source at the same time, so the
// cache serves them with one read.
#include "sim/core/cuda/handles.hpp"
#include "sim/gravity/pass.hpp"

namespace laplace::gravity {

template <class Real, Want want>
__global__ void __launch_bounds__(max_block_threads)
    direct(const Pass<Real, want> pass) {
  const int i = pass.targets.begin + blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pass.targets.end) return;
  const Point<Real> target = pass.targets[i];
  Pull<double> total = pass.pull_so_far(i);

  for (int first = pass.sources.begin; first < pass.sources.end;
       first += tile_size) {
    const int count = min(tile_size, pass.sources.end - first);
    const int self = pass.self(i) - first;
    const Point<Real>* tile = &pass.sources[first];

    Pull<Real> sum{};
#pragma unroll 8
    for (int j = 0; j < count; ++j) pass.add(sum, target, tile[j], j == self);
    total += sum;
  }
  pass.pulls[i] = total;
}

void launch_direct(const AnyPass& any_pass, const Launch& launch) {
  std::visit(
      [&](const auto& pass) {
        const int blocks = divide_up(pass.targets.size(), launch.block.x);
        direct<<<blocks, launch.block.x, 0, launch.stream>>>(pass);
      },
      any_pass);
  cuda::check_launch("direct");
}

}  // namespace laplace::gravity
