// The roofs of the CPU, on all its threads: a vector add or a copy does nothing
// but move memory, and a loop of multiply-adds does nothing but compute.
#include <cstring>
#include <memory>

#include "sim/core/parallel.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/lab/experiment.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/lab/experiments/host_ceilings.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace laplace::lab::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Returns the number of operations. The eight chains are independent, so that
// none waits for the last one's result.
template <class Real>
double multiply_add(Real factor) {
  constexpr int turns = 4'000'000;
  const hn::ScalableTag<Real> d;
  const auto f = hn::Set(d, factor);
  auto a = hn::Iota(d, 1), b = hn::Iota(d, 2), c = hn::Iota(d, 3);
  auto p = hn::Iota(d, 4), q = hn::Iota(d, 5), r = hn::Iota(d, 6);
  auto u = hn::Iota(d, 7), v = hn::Iota(d, 8);
  for (int turn = 0; turn < turns; ++turn) {
    a = hn::MulAdd(a, f, f), b = hn::MulAdd(b, f, f), c = hn::MulAdd(c, f, f);
    p = hn::MulAdd(p, f, f), q = hn::MulAdd(q, f, f), r = hn::MulAdd(r, f, f);
    u = hn::MulAdd(u, f, f), v = hn::MulAdd(v, f, f);
  }
  const auto all = hn::Add(hn::Add(hn::Add(a, b), hn::Add(c, p)),
                           hn::Add(hn::Add(q, r), hn::Add(u, v)));
  // Unless the result is used, the compiler drops the loop.
  [[maybe_unused]] const volatile Real used = hn::GetLane(all);
  return 2.0 * 8 * turns * static_cast<double>(hn::Lanes(d));
}

double multiply_add_in(bool is_single) {
  return is_single ? multiply_add(0.5F) : multiply_add(0.5);
}

}  // namespace laplace::lab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laplace::lab {

HWY_EXPORT(multiply_add_in);

namespace {

double time_on_all_threads(const Setup& setup,
                           const std::function<void(std::int64_t)>& work) {
  return median_seconds(setup, [&] {
    const WallStopwatch stopwatch;
    parallel_for(setup.threads, setup.threads, work);
    return stopwatch.seconds();
  });
}

Finding time_multiply_add(const Setup& setup, bool is_single) {
  std::vector<double> operations(setup.threads);
  const double seconds = time_on_all_threads(setup, [&](std::int64_t thread) {
    operations[thread] = HWY_DYNAMIC_DISPATCH(multiply_add_in)(is_single);
  });
  return {seconds, operations[0] * setup.threads, "FLOP"};
}

}  // namespace

Finding host_memory(const Setup& setup) {
  const std::int64_t share = 2 * vector_length / setup.threads;
  std::vector<float> a(share * setup.threads, 1);
  const std::vector<float> b(a.size(), 1);
  // In place, since a cache reads a line before it writes it anyway.
  const double seconds = time_on_all_threads(setup, [&](std::int64_t thread) {
    for (auto i = thread * share; i < (thread + 1) * share; ++i) a[i] += b[i];
  });
  return {seconds, 3.0 * sizeof(float) * static_cast<double>(a.size()), "B"};
}

Finding host_copy(const Setup& setup) {
  const std::size_t share = 2 * sizeof(float) * vector_length / setup.threads;
  const std::size_t bytes = share * setup.threads;
  const auto from = std::make_unique_for_overwrite<char[]>(bytes);
  const auto to = std::make_unique_for_overwrite<char[]>(bytes);
  // A page lands near the core that first writes it.
  parallel_for(setup.threads, setup.threads, [&](std::int64_t thread) {
    std::memset(&from[thread * share], 1, share);
  });
  const double seconds = time_on_all_threads(setup, [&](std::int64_t thread) {
    std::memcpy(&to[thread * share], &from[thread * share], share);
  });
  return {seconds, 2 * static_cast<double>(bytes), "B"};
}

Finding host_fma_single(const Setup& setup) {
  return time_multiply_add(setup, true);
}
Finding host_fma_double(const Setup& setup) {
  return time_multiply_add(setup, false);
}

}  // namespace laplace::lab
#endif
