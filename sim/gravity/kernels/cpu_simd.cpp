// One body a vector lane, and one vector of bodies at a time for each core.
// A lane adds its sources in order, so the number of threads changes no bit.
// Highway compiles this file once for each instruction set and picks at run
// time.
#include <algorithm>
#include <array>

#include "sim/core/parallel.hpp"
#include "sim/gravity/pass.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/gravity/kernels/cpu_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace laplace::gravity::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int group_size = 16;  // bodies a task; at least one vector
template <class Real>
using Tag = hn::CappedTag<Real, group_size>;

// Improves a guess at 1 / sqrt(value) by the first terms of a series in its
// error. With n terms, the number of right digits grows n + 1 times.
template <int terms, class D, class V>
HWY_INLINE V refine(D d, V guess, V value) {
  constexpr std::array series{0.5F, 0.375F, 0.3125F, 0.2734375F};
  const V error = hn::NegMulAdd(hn::Mul(value, guess), guess, hn::Set(d, 1));
  V sum = hn::Set(d, series[terms - 1]);
  for (int k = terms - 2; k >= 0; --k) {
    sum = hn::MulAdd(sum, error, hn::Set(d, series[k]));
  }
  return hn::MulAdd(hn::Mul(guess, error), sum, guess);
}

// Refining a guess is several times quicker than a square root and a division.
template <class D, class V>
HWY_INLINE V inverse_sqrt(D d, V value) {
  constexpr bool is_single = sizeof(hn::TFromD<D>) == sizeof(float);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // AVX-512 guesses 14 bits, in either precision.
  if constexpr (is_single) {
    return refine<1>(d, hn::ApproximateReciprocalSqrt(value), value);
  } else {
    return refine<3>(d, V{_mm512_maskz_rsqrt14_pd(0xFF, value.raw)}, value);
  }
#else
  if constexpr (is_single) {
    return refine<2>(d, hn::ApproximateReciprocalSqrt(value), value);
  } else {
    // Halving and negating the exponent, as an integer, is right to 3.5%.
    const hn::RebindToUnsigned<D> bits;
    const V guess =
        hn::BitCast(d, hn::Sub(hn::Set(bits, 0x5FE6EB50C7B537A9ULL),
                               hn::ShiftRight<1>(hn::BitCast(bits, value))));
    return refine<4>(d, refine<2>(d, guess, value), value);
  }
#endif
}

// Four rows of values, one column a body.
template <class Real>
using Columns = std::array<std::array<Real, group_size>, 4>;

// The formula of pair.hpp, for the vector of targets that starts at `lane`.
// `self` is where the first of them is in the tile.
template <bool may_hold_self, Want want, class Real>
HWY_INLINE void sum_tile(const Columns<Real>& targets, int lane, int self,
                         const Point<Real>* tile, int count,
                         Real softening_squared, Columns<Real>& sums) {
  const Tag<Real> d;
  const auto target_x = hn::LoadU(d, &targets[0][lane]);
  const auto target_y = hn::LoadU(d, &targets[1][lane]);
  const auto target_z = hn::LoadU(d, &targets[2][lane]);
  const auto selves = hn::Iota(d, static_cast<Real>(self));
  auto sum_x = hn::Zero(d);
  auto sum_y = hn::Zero(d);
  auto sum_z = hn::Zero(d);
  auto potential = hn::Zero(d);
  // A pair is a chain longer than the core can look ahead, so each turn works
  // on three: it measures one, inverts the one before, and adds a third.
  struct Apart {
    hn::Vec<Tag<Real>> x, y, z, squared;
  };
  const auto measure = [&](int j) HWY_ATTR {
    const Point<Real>& source = tile[std::min(j, count - 1)];
    const auto x = hn::Sub(hn::Set(d, source.x), target_x);
    const auto y = hn::Sub(hn::Set(d, source.y), target_y);
    const auto z = hn::Sub(hn::Set(d, source.z), target_z);
    const auto partly = hn::MulAdd(z, z, hn::Set(d, softening_squared));
    return Apart{x, y, z, hn::MulAdd(x, x, hn::MulAdd(y, y, partly))};
  };
  Apart next = measure(0);
  Apart after_next = measure(1);
  auto next_inverse = inverse_sqrt(d, next.squared);
  HWY_UNROLL(4)
  for (int j = 0; j < count; ++j) {
    const auto [x, y, z, squared] = next;
    auto inverse = next_inverse;
    next = after_next;
    after_next = measure(j + 2);
    next_inverse = inverse_sqrt(d, next.squared);
    const auto mass = hn::Set(d, tile[j].mass);
    if constexpr (may_hold_self) {
      const auto is_self = hn::Eq(selves, hn::Set(d, static_cast<Real>(j)));
      inverse = hn::IfThenZeroElse(is_self, inverse);
    }
    if constexpr (want != Want::potential) {
      const auto cube = hn::Mul(hn::Mul(inverse, inverse), inverse);
      const auto strength = hn::Mul(mass, cube);
      sum_x = hn::MulAdd(strength, x, sum_x);
      sum_y = hn::MulAdd(strength, y, sum_y);
      sum_z = hn::MulAdd(strength, z, sum_z);
    }
    if constexpr (want != Want::acceleration) {
      potential = hn::MulAdd(mass, inverse, potential);
    }
  }
  hn::StoreU(sum_x, d, &sums[0][lane]);
  hn::StoreU(sum_y, d, &sums[1][lane]);
  hn::StoreU(sum_z, d, &sums[2][lane]);
  hn::StoreU(potential, d, &sums[3][lane]);
}

template <class Real, Want want>
void sum_group(const Pass<Real, want>& pass, int i) {
  const int bodies = std::min(group_size, pass.targets.end - i);
  const int lanes = static_cast<int>(hn::Lanes(Tag<Real>()));
  Columns<Real> targets{};
  for (int k = 0; k < group_size; ++k) {
    // Spare lanes repeat the last body, and their sums are dropped.
    const Point<Real>& target = pass.targets[i + std::min(k, bodies - 1)];
    targets[0][k] = target.x;
    targets[1][k] = target.y;
    targets[2][k] = target.z;
    if (k < bodies) pass.sums[i + k] = pass.sum_so_far(i + k);
  }

  Columns<Real> sums{};
  for (int first = pass.sources.begin; first < pass.sources.end;
       first += tile_size) {
    const int count = std::min(tile_size, pass.sources.end - first);
    const Point<Real>* tile = &pass.sources[first];
    for (int lane = 0; lane < bodies; lane += lanes) {
      const int self = pass.self(i + lane) - first;
      if (pass.self(i) >= 0 && self > -lanes && self < count) {
        sum_tile<true, want>(targets, lane, self, tile, count,
                             pass.softening_squared, sums);
      } else {
        sum_tile<false, want>(targets, lane, self, tile, count,
                              pass.softening_squared, sums);
      }
    }
    for (int k = 0; k < bodies; ++k) {
      pass.sums[i + k] +=
          ForceSum<Real>{sums[0][k], sums[1][k], sums[2][k], sums[3][k]};
    }
  }
}

void sum_any_group(const AnyPass& any_pass, int group) {
  std::visit(
      [&](const auto& pass) {
        sum_group(pass, pass.targets.begin + group * group_size);
      },
      any_pass);
}

}  // namespace laplace::gravity::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laplace::gravity {

HWY_EXPORT(sum_any_group);

void launch_cpu_simd(const AnyPass& any_pass, const Launch& launch) {
  const auto [targets, sources] = std::visit(
      [](const auto& pass) {
        return std::pair(pass.targets.size(), pass.sources.size());
      },
      any_pass);
  parallel_for(divide_up(targets, HWY_NAMESPACE::group_size),
               threads_for(std::int64_t{targets} * sources, launch.threads),
               [&](std::int64_t group) {
                 HWY_DYNAMIC_DISPATCH(sum_any_group)
                 (any_pass, static_cast<int>(group));
               });
}

}  // namespace laplace::gravity
#endif
