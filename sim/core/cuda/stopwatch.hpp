#pragma once

#include "sim/core/cuda/handles.hpp"
#include "sim/core/pacer.hpp"

namespace laplace::cuda {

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
