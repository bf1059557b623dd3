// What the CUDA experiments share. They use the default stream, as a first program would.
#pragma once

#include <numeric>

#include "sim/core/portable.hpp"
#include "sim/device/cuda/inspect.hpp"
#include "sim/lab/experiment.hpp"

namespace laplace::lab {

inline constexpr int block_size = 256;

template <class T>
void copy(T* to, const T* from, std::size_t count) {
  cuda::check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault), "copying");
}

inline void wait_for_gpu() {
  cuda::check(cudaStreamSynchronize(nullptr), "waiting for the GPU");
}

inline void select_gpu(const Setup& setup) {
  cuda::check(cudaSetDevice(setup.device.index), "selecting the GPU");
}

inline cuda::Buffer<float> upload(const std::vector<float>& values) {
  cuda::Buffer<float> buffer(values.size());
  copy(buffer.data(), values.data(), values.size());
  return buffer;
}

inline std::vector<float> download(const cuda::Buffer<float>& buffer) {
  std::vector<float> values(buffer.size());
  copy(values.data(), buffer.data(), values.size());
  return values;
}

template <class Kernel>
LaunchFacts describe(Kernel* kernel, unsigned blocks, unsigned threads, unsigned shared_bytes = 0) {
  return cuda::describe_launch(
      {reinterpret_cast<void*>(kernel), blocks, threads, shared_bytes, nullptr, nullptr});
}

// From CUDA events.
inline double time_launches(const Setup& setup, const std::function<void()>& launch) {
  cuda::EventStopwatch stopwatch(nullptr);
  return median_seconds(setup, [&] {
    stopwatch.start();
    launch();
    cuda::check_launch("an experiment");
    return stopwatch.stop();
  });
}

// Times `reduce`, which adds `count` values into a `total` that starts at 0.
inline Finding try_reduction(
    const Setup& setup,
    const std::function<void(const float* values, int count, float* total)>& reduce) {
  select_gpu(setup);
  const std::vector<float> values = random_floats(vector_length, 1);
  const cuda::Buffer<float> on_gpu = upload(values);
  const cuda::Buffer<float> total(1);
  const double seconds = time_launches(setup, [&] {
    cuda::check(cudaMemsetAsync(total.data(), 0, sizeof(float)), "clearing the total");
    reduce(on_gpu.data(), vector_length, total.data());
  });
  const double exact = std::accumulate(values.begin(), values.end(), 0.0);
  return {seconds, vector_length, "values", std::abs(download(total)[0] - exact) / exact};
}

}  // namespace laplace::lab
