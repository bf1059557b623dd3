// How far a pass's accelerations are from the exact sum's, on a sample of the bodies.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "sim/gravity/engine.hpp"
#include "sim/gravity/pass.hpp"

namespace laplace::gravity {

// Goes through all of a range in strides of its golden section, so that any first few places are
// evenly spread, and in step with no lattice.
class Spread {
 public:
  explicit Spread(Range range) : range_(range), stride_(std::llround(0.618034 * range.size())) {
    while (std::gcd(stride_, range.size()) > 1) ++stride_;
  }

  constexpr std::int64_t operator()(std::int64_t place) const {
    return range_.begin + place * stride_ % range_.size();
  }

 private:
  Range range_;
  std::int64_t stride_;
};

template <class Value>
struct CopySpread {
  Spread spread;
  const Value* from;
  Value* to;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { to[i] = from[spread(i)]; }
};

inline double relative_error(const ForceSum<double>& found, const ForceSum<double>& exact) {
  const Vec3 right{exact.x, exact.y, exact.z};
  const double miss = length(Vec3{found.x, found.y, found.z} - right);
  // Where the pulls cancel, any miss counts as all of the force.
  return miss == 0 ? 0 : miss / (right == Vec3{} ? miss : length(right));
}

inline ForceError summarise_errors(std::vector<double> errors) {
  if (std::ranges::any_of(errors, [](double error) { return std::isnan(error); }))
    return {NAN, NAN};
  std::ranges::sort(errors);
  return {errors[errors.size() / 2], errors[errors.size() * 99 / 100]};
}

template <class Backend, class Real>
class ForceCheck {
 public:
  static constexpr int sample_size = 2048;

  // The points after the sources are tracers. `exact_sum` must take targets of both kinds.
  ForceCheck(Backend& backend, const Pacing& pacing, std::unique_ptr<PairSum> exact_sum,
             int sources, int count)
      : backend_(backend),
        pacer_(backend.make_stopwatch(), pacing),
        tracer_pacer_(backend.make_stopwatch(), pacing),
        exact_sum_(std::move(exact_sum)),
        sources_(sources),
        tracers_(count > sources ? sample_size : 0),
        sums_(sample_size) {}

  // Of a pass that has been run, over all bodies.
  ForceError measure(const Pass<Real, Want::acceleration>& done) {
    const Range tracers{done.sources.end, done.targets.end};
    const auto sampled = [&](Range range) {
      const std::int64_t wanted = std::min(sample_size, done.targets.end);
      return static_cast<int>(divide_up<std::int64_t>(wanted * range.size(), done.targets.end));
    };
    // A kernel leaves out a target's own pull by its index, so the sample must lead the sources.
    std::vector<double> errors;
    copy_spread(done.sources, done.sources.size(), done.sources.array, sources_.data());
    compare(done, done.sources, {{0, sampled(done.sources)}, sources_.data()}, pacer_, errors);
    if (tracers.size() > 0) {
      copy_spread(tracers, sampled(tracers), done.targets.array, tracers_.data());
      compare(done, tracers, {{0, sampled(tracers)}, tracers_.data()}, tracer_pacer_, errors);
    }
    return summarise_errors(errors);
  }

 private:
  template <class Value>
  void copy_spread(Range range, int count, const Value* from, Value* to) {
    backend_.for_each(count, CopySpread<Value>{Spread(range), from, to});
  }

  std::vector<ForceSum<double>> read_pulls(int count) {
    std::vector<ForceSum<double>> sums(count);
    backend_.copy(sums.data(), sums_.data(), count);
    return sums;
  }

  void compare(const Pass<Real, Want::acceleration>& done, Range from, const Points<Real>& sample,
               Pacer& pacer, std::vector<double>& errors) {
    copy_spread(from, sample.size(), done.sums, sums_.data());
    const std::vector<ForceSum<double>> found = read_pulls(sample.size());
    pacer.time([&] {
      exact_sum_->run(
          Pass<Real, Want::acceleration>{
              sample, {done.sources, sources_.data()}, done.softening_squared, sums_.data()},
          pacer);
    });
    const std::vector<ForceSum<double>> exact = read_pulls(sample.size());
    for (int k = 0; k < sample.size(); ++k) errors.push_back(relative_error(found[k], exact[k]));
  }

  Backend& backend_;
  Pacer pacer_;
  Pacer tracer_pacer_;  // the two samples may differ a thousandfold in size
  std::unique_ptr<PairSum> exact_sum_;
  typename Backend::template Buffer<Point<Real>> sources_;
  typename Backend::template Buffer<Point<Real>> tracers_;
  typename Backend::template Buffer<ForceSum<double>> sums_;
};

}  // namespace laplace::gravity
