// The steps of step_loop.cuh with the pairs of `symmetric`, for so few tile
// pairs that all run at once, and each round has its own pages.
#pragma once

#include "sim/device/cuda/handles.hpp"
#include "sim/gravity/kernels/ordered_sums.cuh"
#include "sim/gravity/kernels/step_loop.cuh"

namespace laplace::gravity {

// 0 if a thread's registers would not hold so many bodies.
constexpr int max_stepping_threads(int held, std::size_t real_bytes) {
  const std::size_t bytes = std::max(held, 4) * real_bytes;
  if (bytes > 32) return 0;
  return bytes > 16 ? 256 : 512;
}

// A Meeting sums the pairs of two tiles that follow each other in the sources.
template <int held, class Real, class Meeting>
__global__ void __launch_bounds__(max_stepping_threads(held, sizeof(Real)), 1)
    symmetric_steps(const LeapfrogSteps steps, const Real softening_squared,
                    const OrderedSums layout, ForceSum<Real>* pages,
                    const Mailboxes mail) {
  extern __shared__ float4 shared[];
  const int tile = layout.tile_bodies;
  auto* points = reinterpret_cast<Point<Real>*>(shared);
  auto* reactions = reinterpret_cast<ForceSum<Real>*>(points + 2 * tile);
  const int round = blockIdx.x / layout.tiles;
  const int home = blockIdx.x % layout.tiles * tile;
  const int away = (blockIdx.x + round) % layout.tiles * tile;
  const int page_size = layout.tiles * tile;
  const Pass<Real, Want::acceleration> pass{
      .sources = {{0, 2 * tile}, points},
      .softening_squared = softening_squared};

  const auto sum_pairs = [&] {
    ForceSum<Real> sum[held] = {};
    Meeting{}(pass, round == 0, reactions, sum);
#pragma unroll
    for (int k = 0; k < held; ++k) {
      const int i = k * blockDim.x + threadIdx.x;
      pages[2 * round * page_size + home + i] = sum[k];
      if (round == 0) continue;
      const auto [x, y, z, potential] = reactions[i];
      pages[(2 * round - 1) * page_size + away + i] = {-x, -y, -z, potential};
    }
  };
  loop_over_steps<held>(
      steps, mail, {home, away}, points, sum_pairs,
      [&](int i) { return add_pages(pages + i, layout.pages, page_size); });
}

template <class Meeting>
class SymmetricSteps {
 public:
  // `meeting_bytes` is the shared memory that a Meeting needs.
  SymmetricSteps(const Launch& launch, const OrderedSums& layout,
                 std::int64_t blocks, std::size_t meeting_bytes)
      : launch_(launch),
        layout_(layout),
        blocks_(blocks),
        sum_bytes_(4 * bytes_of(launch.precision)),
        shared_bytes_(meeting_bytes + 2 * sum_bytes_ * layout.tile_bodies) {
    if (launch.precision == Precision::float32) {
      choose_kernel<float>();
    } else {
      choose_kernel<double>();
    }
  }

  bool fit() const { return kernel_ != nullptr; }

  void take(LeapfrogSteps steps) {
    if (pages_.size() == 0) allocate(steps.bodies.count);
    auto as_float = static_cast<float>(steps.softening_squared);
    void* softening = &steps.softening_squared;
    if (launch_.precision == Precision::float32) softening = &as_float;
    void* pages = pages_.data();
    Mailboxes mail{mail_.data(), steps.bodies.count};
    void* arguments[] = {&steps, softening, &layout_,
                         static_cast<void*>(&pages), &mail};
    cuda::check(
        cudaLaunchCooperativeKernel(kernel_, blocks_, launch_.block.x,
                                    arguments, shared_bytes_, launch_.stream),
        "launching symmetric's steps");
  }

 private:
  template <class Real>
  void choose_kernel() {
    const int held = layout_.tile_bodies / launch_.block.x;
    if (launch_.block.x > max_stepping_threads(held, sizeof(Real)) ||
        shared_bytes_ > launch_.device.shared_bytes_per_block)
      return;
    auto* kernel = held == 1 ? symmetric_steps<1, Real, Meeting>
                             : symmetric_steps<2, Real, Meeting>;
    if (held == 4) kernel = symmetric_steps<4, Real, Meeting>;
    if constexpr (max_stepping_threads(8, sizeof(Real)) > 0) {
      if (held == 8) kernel = symmetric_steps<8, Real, Meeting>;
    }
    cuda::allow_shared_bytes(kernel, shared_bytes_);
    const auto* function = reinterpret_cast<const void*>(kernel);
    if (blocks_ <=
        cuda::cooperative_blocks(function, launch_.block.x, shared_bytes_))
      kernel_ = function;
  }

  void allocate(int bodies) {
    pages_ = cuda::Buffer<std::byte>(sum_bytes_ * layout_.pages *
                                     layout_.tiles * layout_.tile_bodies);
    pages_.clear(launch_.stream);
    mail_ = cuda::Buffer<long long>(std::size_t{6} * bodies);
    cuda::check(
        cudaMemsetAsync(mail_.data(), Mailboxes::blank,
                        mail_.size() * sizeof(long long), launch_.stream),
        "clearing memory");
  }

  Launch launch_;
  OrderedSums layout_;
  std::int64_t blocks_;
  std::size_t sum_bytes_;
  std::size_t shared_bytes_;
  const void* kernel_ = nullptr;
  cuda::Buffer<std::byte> pages_;
  cuda::Buffer<long long> mail_;
};

}  // namespace laplace::gravity
