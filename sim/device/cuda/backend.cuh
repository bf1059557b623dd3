// Memory, loops and reductions on a GPU. CpuBackend has the same members, so the code around the
// kernels is written once for both.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include <cub/block/block_reduce.cuh>

#include "sim/core/portable.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/inspect.hpp"
#include "sim/device/frame.hpp"
#include "sim/device/kernel.hpp"

namespace laplace::cuda {

inline constexpr int helper_block = 256;

template <class Body>
__global__ void for_each_index(std::int64_t count, const Body body) {
  const std::int64_t index = std::int64_t{blockIdx.x} * helper_block + threadIdx.x;
  if (index < count) body(index);
}

template <class Body>
__global__ void for_each_in_rows(Cell cells, unsigned blocks_across, const Body body) {
  const int x = blockIdx.x % blocks_across * blockDim.x + threadIdx.x;
  const int row = blockIdx.x / blocks_across * blockDim.y + threadIdx.y;
  if (x < cells[0] && row < cells[1] * cells[2]) body(Cell{x, row % cells[1], row / cells[1]});
}

template <class Term, class Sum>
__global__ void sum_each_chunk(const Term term, Sum* sums) {
  using Reduce = cub::BlockReduce<Sum, helper_block>;
  __shared__ typename Reduce::TempStorage scratch;
  Sum sum{};
  for (int k = threadIdx.x; k < chunk_size; k += helper_block) sum = sum + term(blockIdx.x, k);
  sum = Reduce(scratch).Reduce(sum, [](const Sum& a, const Sum& b) { return a + b; });
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

class Backend {
 public:
  template <class T>
  using Buffer = cuda::Buffer<T>;
  // Host memory that the device copies to and from at full speed.
  template <class T>
  using HostBuffer = PinnedBuffer<T>;

  explicit Backend(const Placement& placement)
      : stream_(make_stream(placement.device.index)), launch_{placement, stream_.get()} {}
  // One that works in another's stream.
  Backend(const Placement& placement, CUstream_st* stream) : launch_{placement, stream} {}

  const Launch& launch() const { return launch_; }
  std::unique_ptr<Stopwatch> make_stopwatch() const {
    return std::make_unique<EventStopwatch>(launch_.stream);
  }

  // Describes the kernel that `launch` would start, without running it.
  std::optional<LaunchFacts> inspect(const std::function<void()>& launch) const {
    return cuda::inspect(launch_.stream, launch);
  }

  // Between host and device, either way. Complete on return.
  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, launch_.stream),
          "copying");
    wait();
  }

  template <class T>
  void copy_rows(T* to, std::size_t to_pitch, const T* from, std::size_t from_pitch,
                 std::size_t columns, std::size_t rows) const {
    check(cudaMemcpy2DAsync(to, to_pitch * sizeof(T), from, from_pitch * sizeof(T),
                            columns * sizeof(T), rows, cudaMemcpyDefault, launch_.stream),
          "copying a grid");
    wait();
  }

  template <class Body>
  void for_each(std::int64_t count, const Body& body) const {
    if (count == 0) return;
    const auto blocks = static_cast<unsigned>(divide_up<std::int64_t>(count, helper_block));
    for_each_index<<<blocks, helper_block, 0, launch_.stream>>>(count, body);
    check_launch("a loop");
  }

  // A loop over costly items, of which `body` takes batch_size at a time.
  static constexpr int batch_size = 1;

  template <class Body>
  void for_each_batch(std::int64_t batches, const Body& body) const {
    for_each(batches, body);
  }

  template <class Body>
  void for_each_cell(const Cell& cells, const Body& body) const {
    const int rows = cells[1] * cells[2];
    const dim3 block = rows == 1 ? dim3(helper_block) : dim3(warp_size, helper_block / warp_size);
    const auto across = divide_up<unsigned>(cells[0], block.x);
    for_each_in_rows<<<across * divide_up<unsigned>(rows, block.y), block, 0, launch_.stream>>>(
        cells, across, body);
    check_launch("a loop over cells");
  }

  // For each chunk, the sum of term(chunk, k) over k < chunk_size. Those from `terms` on must be
  // 0, and may be skipped.
  template <class Term>
  auto chunk_sums(std::int64_t chunks, const Term& term, [[maybe_unused]] int terms = chunk_size) {
    using Sum = decltype(term(0, 0));
    std::vector<Sum> sums(chunks);
    if (chunks == 0) return sums;
    if (scratch_.size() < sums.size() * sizeof(Sum)) {
      scratch_ = Buffer<std::byte>(sums.size() * sizeof(Sum));
    }
    auto* on_device = reinterpret_cast<Sum*>(scratch_.data());
    sum_each_chunk<<<chunks, helper_block, 0, launch_.stream>>>(term, on_device);
    check_launch("a reduction");
    copy(sums.data(), on_device, sums.size());
    return sums;
  }

  // Gives the frame `count` elements in device memory, and fills element i with element(i).
  template <class Element>
  void fill_frame(Frame& frame, std::int64_t count, const Element& element) const {
    const std::size_t bytes = count * sizeof(element(0));
    if (frame.bytes != bytes || frame.gpu != launch_.device.index) {
      frame.memory = allocate(bytes);
      frame.bytes = bytes;
      frame.gpu = launch_.device.index;
    }
    for_each(count, StoreElement<Element>{element, frame.memory.get()});
    wait();
  }

 private:
  void wait() const { check(cudaStreamSynchronize(launch_.stream), "waiting for the GPU"); }

  Stream stream_;
  Launch launch_;
  Buffer<std::byte> scratch_;
};

}  // namespace laplace::cuda
