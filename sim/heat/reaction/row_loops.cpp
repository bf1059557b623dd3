// Highway compiles this file once for each instruction set, and picks at run time.
#include "sim/heat/reaction/row_loops.hpp"

#include <algorithm>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/heat/reaction/row_loops.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace laplace::heat::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using RowTag = hn::CappedTag<Real, vector_bytes / sizeof(Real)>;

template <bool conducts_variably, bool has_z, bool is_second, class Real>
HWY_INLINE void stage_loop(const StageRun<Real> run) {
  const RowTag<Real> d;
  const StageFactors<Real> factors = *run.factors;
  const auto minus_two = hn::Set(d, -2);
  HWY_UNROLL(2)
  for (int k = 0; k < run.count; k += static_cast<int>(hn::Lanes(d))) {
    const auto centre = hn::Load(d, run.cells + k);
    auto gain = hn::MulAdd(hn::Set(d, factors.own), centre, hn::Set(d, factors.offset));
    gain = hn::MulAdd(hn::Set(d, factors.scale), hn::Load(d, run.core + k), gain);
    const auto diffuse = [&](int axis, const Real* low, const Real* high) HWY_ATTR {
      const auto below = hn::LoadU(d, low + k);
      const auto above = hn::LoadU(d, high + k);
      auto brought = hn::MulAdd(minus_two, centre, hn::Add(below, above));
      if constexpr (conducts_variably) {
        const std::ptrdiff_t at = run.to_conductivity + k;
        const auto own = hn::Load(d, run.cells + at);
        brought = hn::Sub(hn::Mul(hn::Add(own, hn::LoadU(d, high + at)), hn::Sub(above, centre)),
                          hn::Mul(hn::Add(hn::LoadU(d, low + at), own), hn::Sub(centre, below)));
      }
      gain = hn::MulAdd(hn::Set(d, factors.shares[axis]), brought, gain);
    };
    diffuse(0, run.cells - 1, run.cells + 1);
    diffuse(1, run.beside[0], run.beside[1]);
    if constexpr (has_z) diffuse(2, run.beside[2], run.beside[3]);
    auto next = hn::Add(centre, gain);
    if constexpr (is_second)
      next = hn::Mul(hn::Set(d, Real(0.5)), hn::Add(hn::Load(d, run.start + k), next));
    hn::Store(next, d, run.out + k);
  }
}

// It picks the loop's options one at a time.
template <bool... known, class Real>
HWY_INLINE void stage_of_any(const StageRun<Real>& run) {
  if constexpr (sizeof...(known) == 3) {
    stage_loop<known...>(run);
  } else {
    const std::array options{run.to_conductivity != 0, run.beside[2] != nullptr,
                             run.start != nullptr};
    options[sizeof...(known)] ? stage_of_any<known..., true>(run)
                              : stage_of_any<known..., false>(run);
  }
}

template <class Real>
HWY_INLINE void widen_any(LaneBounds<Real>& bounds, const Real* values, int count) {
  const RowTag<Real> d;
  const auto lanes = static_cast<int>(hn::Lanes(d));
  auto low = hn::Load(d, bounds.low.data());
  auto high = hn::Load(d, bounds.high.data());
  auto sum = hn::Zero(d);
  int k = 0;
  // In pairs, so that each waits half as long for the one before.
  for (; k + 2 * lanes <= count; k += 2 * lanes) {
    const auto first = hn::Load(d, values + k);
    const auto second = hn::Load(d, values + k + lanes);
    low = hn::Min(low, hn::Min(first, second));
    high = hn::Max(high, hn::Max(first, second));
    sum = hn::MulAdd(first, second, sum);
  }
  if (hn::AllTrue(d, hn::Lt(hn::Abs(sum), hn::Set(d, INFINITY)))) {
    hn::Store(low, d, bounds.low.data());
    hn::Store(high, d, bounds.high.data());
  } else {
    k = 0;
  }
  for (; k < count; ++k) {
    const Real value = std::isfinite(values[k]) ? values[k] : 0;
    bounds.low[0] = std::min(bounds.low[0], value);
    bounds.high[0] = std::max(bounds.high[0], value);
  }
}

// Highway picks among functions, and not among templates.
void stage_of_floats(const StageRun<float>& run) {
  stage_of_any(run);
}
void stage_of_doubles(const StageRun<double>& run) {
  stage_of_any(run);
}
void widen_floats(LaneBounds<float>& bounds, const float* values, int count) {
  widen_any(bounds, values, count);
}
void widen_doubles(LaneBounds<double>& bounds, const double* values, int count) {
  widen_any(bounds, values, count);
}

}  // namespace laplace::heat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laplace::heat {

HWY_EXPORT(stage_of_floats);
HWY_EXPORT(stage_of_doubles);
HWY_EXPORT(widen_floats);
HWY_EXPORT(widen_doubles);

void take_stage(const StageRun<float>& run) {
  HWY_DYNAMIC_DISPATCH(stage_of_floats)(run);
}
void take_stage(const StageRun<double>& run) {
  HWY_DYNAMIC_DISPATCH(stage_of_doubles)(run);
}
void widen(LaneBounds<float>& bounds, const float* values, int count) {
  HWY_DYNAMIC_DISPATCH(widen_floats)(bounds, values, count);
}
void widen(LaneBounds<double>& bounds, const double* values, int count) {
  HWY_DYNAMIC_DISPATCH(widen_doubles)(bounds, values, count);
}

}  // namespace laplace::heat
#endif
