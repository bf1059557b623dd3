#include "sim/device/cuda/handles.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::cuda {

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  forget_error();
  throw RunError(fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(result)));
}

void check_launch(const char* kernel) {
  const cudaError_t result = cudaGetLastError();
  if (result != cudaSuccess) check(result, fmt::format("launching {}", kernel).c_str());
}

int cooperative_blocks(const void* kernel, int threads, std::size_t shared_bytes) {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the GPU");
  const auto attribute = [&](cudaDeviceAttr name) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, device), "asking about the GPU");
    return value;
  };
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, shared_bytes),
        "asking for the occupancy");
  return attribute(cudaDevAttrCooperativeLaunch) != 0
             ? each * attribute(cudaDevAttrMultiProcessorCount)
             : 0;
}

void forget_error() noexcept {
  static_cast<void>(cudaGetLastError());
}

Stream make_stream(int device, Priority priority) {
  check(select_gpu(device), "selecting the GPU");
  int lowest = 0;
  int highest = 0;
  check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "asking for stream priorities");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                     priority == Priority::high ? highest : lowest),
        "creating a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return Event(event);
}

DeviceMemory allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t result = cudaMalloc(&memory, bytes);
  if (result == cudaErrorMemoryAllocation) {
    forget_error();
    throw InputError(
        fmt::format("the GPU has no memory left for another {}: use a smaller problem, or "
                    "--device cpu",
                    format_bytes(static_cast<double>(bytes))));
  }
  check(result, "allocating device memory");
  return DeviceMemory(memory);
}

PinnedMemory allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  return PinnedMemory(memory);
}

}  // namespace laplace::cuda
