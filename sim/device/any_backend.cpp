#include "sim/device/any_backend.hpp"

#include <cstring>

#if LAPLACE_HAS_CUDA
#include "sim/device/cuda/inspect.hpp"
#endif

namespace laplace {

AnyBackend::AnyBackend(const Placement& placement, CUstream_st* stream)
    : launch_{placement, stream} {
#if LAPLACE_HAS_CUDA
  if (!is_gpu()) return;
  if (stream == nullptr) {
    stream_ = cuda::make_stream(placement.device.index);
    launch_.stream = stream_.get();
  }
  sums_ = cuda::allocate_pinned(most_sum_blocks * largest_sum);
#endif
}

std::unique_ptr<Stopwatch> AnyBackend::make_stopwatch() const {
#if LAPLACE_HAS_CUDA
  if (is_gpu()) return std::make_unique<cuda::EventStopwatch>(launch_.stream);
#endif
  return std::make_unique<WallStopwatch>();
}

std::shared_ptr<void> AnyBackend::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
#if LAPLACE_HAS_CUDA
  if (is_gpu()) {
    std::shared_ptr<void> memory = cuda::allocate(bytes);
    fill(memory.get(), {}, bytes);
    return memory;
  }
#endif
  const auto storage = std::make_shared<std::vector<std::byte>>(bytes);
  return {storage, storage->data()};
}

std::shared_ptr<void> AnyBackend::allocate_mailbox(std::size_t bytes) const {
#if LAPLACE_HAS_CUDA
  if (is_gpu() && sends_directly()) return cuda::allocate(bytes);
  if (is_gpu()) return cuda::allocate_pinned(bytes);
#endif
  return allocate(bytes);
}

void AnyBackend::fill(void* memory, std::byte value, std::size_t bytes) const {
#if LAPLACE_HAS_CUDA
  if (is_gpu())
    return cuda::check(cudaMemsetAsync(memory, static_cast<int>(value), bytes, launch_.stream),
                       "filling memory");
#endif
  std::memset(memory, static_cast<int>(value), bytes);
}

void AnyBackend::copy(void* to, const void* from, std::size_t bytes) const {
#if LAPLACE_HAS_CUDA
  if (is_gpu())
    return cuda::check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, launch_.stream),
                       "copying");
#endif
  std::memcpy(to, from, bytes);
}

void AnyBackend::wait() const {
#if LAPLACE_HAS_CUDA
  if (is_gpu()) cuda::check(cudaStreamSynchronize(launch_.stream), "waiting for the GPU");
#endif
}

}  // namespace laplace
