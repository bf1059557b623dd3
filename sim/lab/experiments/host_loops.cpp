// The plain loops, on one core, that the GPU's kernels replace.
#include <cmath>
#include <numeric>

#include "sim/core/stopwatch.hpp"
#include "sim/lab/experiment.hpp"

namespace laplace::lab {
namespace {

void add(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}

float sum(const float* values, int count) {
  float total = 0;
  for (int i = 0; i < count; ++i) total += values[i];
  return total;
}

double time_loop(const Setup& setup, const std::function<void()>& loop) {
  return median_seconds(setup, [&] {
    const WallStopwatch stopwatch;
    loop();
    return stopwatch.seconds();
  });
}

}  // namespace

Finding host_add(const Setup& setup) {
  const std::vector<float> a = random_floats(vector_length, 1);
  const std::vector<float> b(a.rbegin(), a.rend());
  std::vector<float> c(vector_length);
  const double seconds = time_loop(
      setup, [&] { add(a.data(), b.data(), c.data(), vector_length); });
  return {seconds, vector_length, "values",
          sampled_error(c, [&](int i) { return 0.0 + a[i] + b[i]; })};
}

Finding host_sum(const Setup& setup) {
  const std::vector<float> values = random_floats(vector_length, 1);
  float total = 0;
  const double seconds =
      time_loop(setup, [&] { total = sum(values.data(), vector_length); });
  const double exact = std::accumulate(values.begin(), values.end(), 0.0);
  return {seconds, vector_length, "values", std::abs(total - exact) / exact};
}

}  // namespace laplace::lab
