// A whole CUDA program: c = a + b. Each thread adds one element. Threads come
// in blocks, and a launch starts a grid of as many blocks as it takes.
#include <array>

#include "sim/lab/card.hpp"

namespace laplace::lab {

__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];  // The last block may have threads to spare.
}

template <class Lap>
void five_steps(const float* a, const float* b, float* c, int n, Lap lap) {
  {
    // 1. Allocate on the card: cudaMalloc.
    const cuda::Buffer<float> card_a(n), card_b(n), card_c(n);
    lap();
    // 2. Copy the input there: cudaMemcpy.
    copy(card_a.data(), a, n);
    copy(card_b.data(), b, n);
    lap();
    // 3. Launch.
    constexpr int threads = 256;
    const int blocks = divide_up(n, threads);
    add<<<blocks, threads>>>(card_a.data(), card_b.data(), card_c.data(), n);
    cuda::check_launch("add");
    lap();
    // 4. Copy the result back: cudaMemcpy.
    copy(c, card_c.data(), n);
    lap();
  }  // 5. Free: the buffers call cudaFree.
  lap();
}

// Runs the whole program, and reports the wall time of one of its steps.
Finding time_step(const Setup& setup, int step) {
  select_card(setup);
  const std::vector<float> a = random_floats(vector_length, 1);
  const std::vector<float> b(a.rbegin(), a.rend());
  std::vector<float> c(vector_length);
  const double seconds = median_seconds(setup, [&] {
    std::vector<double> laps;
    WallStopwatch stopwatch;
    five_steps(a.data(), b.data(), c.data(), vector_length, [&] {
      wait_for_card();
      laps.push_back(stopwatch.seconds());
      stopwatch.start();
    });
    return laps.at(step - 1);
  });
  Finding finding{seconds, vector_length, "values"};
  if (step == 3) {
    finding.error = sampled_error(c, [&](int i) { return 0.0 + a[i] + b[i]; });
  }
  return finding;
}

Finding time_allocate(const Setup& setup) {
  return time_step(setup, 1);
}
Finding time_copy_in(const Setup& setup) {
  return time_step(setup, 2);
}
Finding time_launch(const Setup& setup) {
  return time_step(setup, 3);
}
Finding time_copy_out(const Setup& setup) {
  return time_step(setup, 4);
}
Finding time_free(const Setup& setup) {
  return time_step(setup, 5);
}

}  // namespace laplace::lab
