// Each core streams up a strip of the grid, in vectors. Like the fused GPU
// kernel it takes several steps a pass, keeping three rows of each step. A
// strip is narrow enough for those to stay in the core's own cache.
// Highway compiles this file once for each instruction set and picks at run
// time.
#include <algorithm>
#include <numeric>
#include <vector>

#include "sim/core/parallel.hpp"
#include "sim/heat/sweep.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/heat/kernels/cpu_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace laplace::heat::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// West plus east. A load that straddles two cache lines counts double, so
// AVX-512 shifts the vectors that it has.
template <class D, class V, class Real>
HWY_INLINE V add_sides([[maybe_unused]] D d, [[maybe_unused]] V before,
                       [[maybe_unused]] V centre, [[maybe_unused]] V after,
                       [[maybe_unused]] const Real* cells) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  constexpr int words = sizeof(Real) / sizeof(std::int32_t);
  const hn::Repartition<std::int32_t, D> as_words;
  const auto bits = [&](V cells)
                        HWY_ATTR { return hn::BitCast(as_words, cells).raw; };
  using Words = hn::Vec<decltype(as_words)>;
  const Words west{_mm512_maskz_alignr_epi32(0xFFFF, bits(centre), bits(before),
                                             16 - words)};
  const Words east{
      _mm512_maskz_alignr_epi32(0xFFFF, bits(after), bits(centre), words)};
  return hn::Add(hn::BitCast(d, west), hn::BitCast(d, east));
#else
  return hn::Add(hn::LoadU(d, cells - 1), hn::LoadU(d, cells + 1));
#endif
}

// The update of sweep.hpp, for a row of whole vectors. `out` may be `south`.
template <bool is_square, class Real>
HWY_INLINE void update_row(Rates<Real> rate, int width, const Real* south,
                           const Real* row, const Real* north, Real* out) {
  const hn::ScalableTag<Real> d;
  const auto rate_x = hn::Set(d, rate.x);
  const auto rate_y = hn::Set(d, rate.y);
  const auto lanes = static_cast<int>(hn::Lanes(d));
  auto centre = hn::Load(d, row - lanes);
  auto after = hn::Load(d, row);
  HWY_UNROLL(4)
  for (int x = 0; x < width; x += lanes) {
    const auto before = centre;
    centre = after;
    after = hn::Load(d, row + x + lanes);
    const auto across = add_sides(d, before, centre, after, row + x);
    const auto along = hn::Add(hn::Load(d, south + x), hn::Load(d, north + x));
    if constexpr (is_square) {
      const auto bend =
          hn::MulAdd(hn::Set(d, -4), centre, hn::Add(across, along));
      hn::Store(hn::MulAdd(rate_x, bend, centre), d, out + x);
    } else {
      const auto bend_x = hn::MulAdd(hn::Set(d, -2), centre, across);
      const auto bend_y = hn::MulAdd(hn::Set(d, -2), centre, along);
      const auto partly = hn::MulAdd(rate_y, bend_y, centre);
      hn::Store(hn::MulAdd(rate_x, bend_x, partly), d, out + x);
    }
  }
}

// Takes some rows of one strip through several steps.
template <class Real>
class Streamer {
 public:
  Streamer(const Sweep<Real>& sweep, Range columns, int steps)
      : sweep_(sweep),
        written_(columns),
        read_(widen(columns, steps, sweep.nx, sweep.wraps_x)),
        steps_(steps),
        pitch_(round_up(read_.size(), line) + 2 * line) {
    thread_local std::vector<Line> scratch;
    scratch.assign((slots + 1) * pitch_ / line, {});
    rows_ = scratch.front().cells + line;
  }

  void stream(Range band) {
    const Range needed = widen(band, steps_, sweep_.ny, sweep_.wraps_y);
    for (int front = needed.begin; front < band.end + steps_; ++front) {
      if (front < needed.end) read_row(front, kept(0, front));
      for (int step = 1; step <= steps_; ++step) {
        const int y = front - step;
        prefetch(front, band, step - 1);
        if (y >= std::max(needed.begin, band.begin - (steps_ - step)) &&
            y < needed.end) {
          step_row(step, y);
        }
      }
    }
  }

 private:
  static constexpr int slots = 64;  // two for each step, or more
  static constexpr int line = 64 / sizeof(Real);
  struct alignas(64) Line {
    Real cells[line];
  };

  static Range widen(Range range, int halo, int cells, bool wraps) {
    if (wraps) return {range.begin - halo, range.end + halo};
    return {std::max(range.begin - halo, 0), std::min(range.end + halo, cells)};
  }

  // A row takes the place of the one below it of the step before, which was
  // needed for the last time to make it.
  Real* kept(int step, int y) const {
    return rows_ + ((y - step) & (slots - 1)) * pitch_;
  }

  void read_row(int y, Real* row) const {
    const Real* in = sweep_.in + wrap(y, sweep_.ny) * sweep_.pitch;
    for (int x = read_.begin; x < read_.end;) {
      const int first = wrap(x, sweep_.nx);
      const int count = std::min(read_.end - x, sweep_.nx - first);
      std::copy_n(in + first, count, row + (x - read_.begin));
      x += count;
    }
    place_side_ghosts(y, row);
  }

  // A strip's rows are far apart in memory, so the hardware cannot guess the
  // next. Each step asks for a share of it.
  void prefetch(int front, Range band, int share) const {
    constexpr int ahead = 2;
    const int next_in = std::clamp(front + ahead, 0, sweep_.ny - 1);
    const int next_out =
        std::clamp(front + ahead - steps_, band.begin, band.end - 1);
    for (int x = written_.begin + share * line; x < written_.end;
         x += steps_ * line) {
      __builtin_prefetch(sweep_.in + next_in * sweep_.pitch + x, 0, 2);
      __builtin_prefetch(sweep_.out + next_out * sweep_.pitch + x, 1, 2);
    }
  }

  void step_row(int step, int y) const {
    const Real* row = kept(step - 1, y);
    Real* next = kept(step, y);
    const Real* south = next;
    const Real* north = kept(step - 1, y + 1);
    if (!sweep_.wraps_y && y == 0) ghost_row(sweep_.bottom, row, next);
    if (!sweep_.wraps_y && y == sweep_.ny - 1)
      north = ghost_row(sweep_.top, row, rows_ + slots * pitch_);
    if (sweep_.rate.is_square()) {
      update_row<true>(sweep_.rate, read_.size(), south, row, north, next);
    } else {
      update_row<false>(sweep_.rate, read_.size(), south, row, north, next);
    }
    if (step < steps_) {
      place_side_ghosts(y, next);
    } else {
      std::copy_n(next + (written_.begin - read_.begin), written_.size(),
                  sweep_.out + y * sweep_.pitch + written_.begin);
    }
  }

  void place_side_ghosts(int y, Real* row) const {
    if (sweep_.wraps_x) return;
    const int last = read_.size() - 1;
    if (read_.begin == 0) row[-1] = sweep_.left.beside(row[0], y);
    if (read_.end == sweep_.nx)
      row[last + 1] = sweep_.right.beside(row[last], y);
  }

  const Real* ghost_row(const Ghosts<Real>& wall, const Real* row,
                        Real* ghosts) const {
    for (int k = 0; k < read_.size(); ++k) {
      ghosts[k] = wall.beside(row[k], read_.begin + k);
    }
    return ghosts;
  }

  Sweep<Real> sweep_;
  Range written_;
  Range read_;
  int steps_;
  std::ptrdiff_t pitch_;
  Real* rows_;
};

void stream_piece(const AnySweep& any_sweep, Range columns, Range band,
                  int steps) {
  if (const auto* sweep = std::get_if<Sweep<float>>(&any_sweep)) {
    Streamer(*sweep, columns, steps).stream(band);
  } else {
    Streamer(std::get<Sweep<double>>(any_sweep), columns, steps).stream(band);
  }
}

}  // namespace laplace::heat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laplace::heat {

HWY_EXPORT(stream_piece);

int launch_cpu_simd(const AnySweep& any_sweep, int steps,
                    const Launch& launch) {
  constexpr int deepest = 24;
  constexpr int strip_bytes = 8192;
  const auto [nx, rows] = std::visit(
      [](const auto& sweep) { return std::pair(sweep.nx, sweep.rows); },
      any_sweep);
  const int strips =
      divide_up<int>(nx, strip_bytes / int(bytes_of(launch.precision)));
  const int threads =
      threads_for(std::int64_t{nx} * rows.size() * std::min(steps, deepest),
                  launch.threads);
  // The same number of pieces for every thread, if the rows allow it.
  const int bands = std::min(threads / std::gcd(threads, strips), rows.size());
  // A band recomputes rows of its neighbours, so it must be tall beside them.
  const int depth =
      std::max(1, std::min({steps, deepest,
                            bands == 1 ? deepest : rows.size() / bands / 4}));
  const auto part = [](Range whole, std::int64_t index, int parts) {
    return Range{whole.begin + int(whole.size() * index / parts),
                 whole.begin + int(whole.size() * (index + 1) / parts)};
  };
  parallel_for(std::int64_t{bands} * strips, threads, [&](std::int64_t piece) {
    HWY_DYNAMIC_DISPATCH(stream_piece)
    (any_sweep, part({0, nx}, piece % strips, strips),
     part(rows, piece / strips, bands), depth);
  });
  return depth;
}

}  // namespace laplace::heat
#endif
