// Checked calls and owning handles for the CUDA runtime.
#pragma once

#include <cstddef>
#include <memory>

#include <cuda_runtime_api.h>

namespace laplace::cuda {

// Throws RunError, naming what was being done, unless `result` is a success.
void check(cudaError_t result, const char* doing);

// Call after every <<<...>>>.
void check_launch(const char* kernel);

// Lets the kernel have this much dynamic shared memory a block. Up to 64 KiB suits every GPU.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, std::size_t bytes) {
  constexpr std::size_t without_asking = std::size_t{48} * 1024;
  if (bytes < without_asking) return;
  check(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "asking for shared memory");
}

// The most blocks that a cooperative launch of the kernel may have; 0 on a GPU that has none.
int cooperative_blocks(const void* kernel, int threads, std::size_t shared_bytes);

// Clears an error that has been dealt with, so that the next check_launch does not report it.
void forget_error() noexcept;

// Destructors cannot throw, and whatever broke the context has been reported by then.
template <auto destroy>
struct Release {
  template <class Handle>
  void operator()(Handle* handle) const noexcept {
    if (destroy(handle) != cudaSuccess) forget_error();
  }
};

using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Release<cudaEventDestroy>>;
using DeviceMemory = std::unique_ptr<void, Release<cudaFree>>;
using PinnedMemory = std::unique_ptr<void, Release<cudaFreeHost>>;

// cudaSetDevice, which a GpuScope undoes.
cudaError_t select_gpu(int device);

enum class Priority { normal, high };

// Also makes `device` the calling thread's current one.
Stream make_stream(int device, Priority priority = Priority::normal);
Event make_event();

// Running out of memory is an InputError: the problem is too large for the GPU.
DeviceMemory allocate(std::size_t bytes);
PinnedMemory allocate_pinned(std::size_t bytes);

// Uninitialised device memory for `size` values.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t size) : memory_(allocate(size * sizeof(T))), size_(size) {}

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }

  // Only queues the work.
  void clear(cudaStream_t stream) const {
    check(cudaMemsetAsync(data(), 0, size_ * sizeof(T), stream), "clearing memory");
  }

 private:
  DeviceMemory memory_;
  std::size_t size_ = 0;
};

// The same in page-locked host memory.
template <class T>
class PinnedBuffer {
 public:
  PinnedBuffer() = default;
  explicit PinnedBuffer(std::size_t size) : memory_(allocate_pinned(size * sizeof(T))) {}

  T* data() const { return static_cast<T*>(memory_.get()); }

 private:
  PinnedMemory memory_;
};

}  // namespace laplace::cuda
