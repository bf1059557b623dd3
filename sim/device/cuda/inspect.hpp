// Describing and timing the work in a stream.
#pragma once

#include <functional>

#include <cuda_runtime_api.h>

#include "sim/core/stopwatch.hpp"
#include "sim/device/cuda/handles.hpp"
#include "sim/device/work_model.hpp"

namespace laplace::cuda {

// Describes the main kernel that `launch` would queue on the stream, and runs nothing. The launch
// is captured into a graph, so kernels need no code for this, and users no profiler rights.
LaunchFacts inspect(cudaStream_t stream, const std::function<void()>& launch);

// The same for a launch whose function, grid, block and shared memory are known.
LaunchFacts describe_launch(const cudaKernelNodeParams& launch);

class EventStopwatch final : public Stopwatch {
 public:
  explicit EventStopwatch(cudaStream_t stream) : stream_(stream) {}

  void start() override { check(cudaEventRecord(start_.get(), stream_), "starting a timer"); }

  double stop() override {
    float milliseconds = 0;
    check(cudaEventRecord(stop_.get(), stream_), "stopping a timer");
    check(cudaEventSynchronize(stop_.get()), "running a kernel");
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading a timer");
    return 1e-3 * milliseconds;
  }

 private:
  cudaStream_t stream_;
  Event start_ = make_event();
  Event stop_ = make_event();
};

}  // namespace laplace::cuda
