// Each core streams up a band of rows, in vectors. Like the fused GPU kernel it
// takes several steps a pass, keeping three rows of each step in its cache.
// Highway compiles this file once for each instruction set and picks at run
// time.
#include <algorithm>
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

template <class Real>
struct Neighbours {
  const Real* south;
  const Real* row;
  const Real* north;
};

// The update of sweep.hpp, for the vector of cells that starts at x.
template <class D, class Real>
HWY_INLINE void update_vector(D d, Rates<Real> rate, Neighbours<Real> in, int x,
                              Real* out) {
  const auto centre = hn::LoadU(d, in.row + x);
  const auto across =
      hn::Add(hn::LoadU(d, in.row + x - 1), hn::LoadU(d, in.row + x + 1));
  const auto along =
      hn::Add(hn::LoadU(d, in.south + x), hn::LoadU(d, in.north + x));
  if (rate.is_square()) {
    const auto bend =
        hn::MulAdd(hn::Set(d, -4), centre, hn::Add(across, along));
    hn::StoreU(hn::MulAdd(hn::Set(d, rate.x), bend, centre), d, out + x);
  } else {
    const auto bend_x = hn::MulAdd(hn::Set(d, -2), centre, across);
    const auto bend_y = hn::MulAdd(hn::Set(d, -2), centre, along);
    const auto partly = hn::MulAdd(hn::Set(d, rate.y), bend_y, centre);
    hn::StoreU(hn::MulAdd(hn::Set(d, rate.x), bend_x, partly), d, out + x);
  }
}

template <class Real>
void update_row(const Sweep<Real>& sweep, Neighbours<Real> in, int y,
                Real* out) {
  const hn::ScalableTag<Real> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int last = sweep.nx - 1;
  const Rates<Real> rate = sweep.rate;
  const auto update_cell = [&](int x) HWY_ATTR {
    const Real centre = in.row[x];
    const Real west = x > 0           ? in.row[x - 1]
                      : sweep.wraps_x ? in.row[last]
                                      : sweep.left.beside(centre, y);
    const Real east = x < last        ? in.row[x + 1]
                      : sweep.wraps_x ? in.row[0]
                                      : sweep.right.beside(centre, y);
    out[x] = sweep.next(centre, west, east, in.south[x], in.north[x]);
  };
  if (last <= lanes) {
    for (int x = 0; x <= last; ++x) update_cell(x);
    return;
  }
  // The first and last vectors overlap the others, which leaves no remainder.
  update_vector(d, rate, in, 1, out);
  for (int x = lanes; x + lanes < last; x += lanes) {
    update_vector(d, rate, in, x, out);
  }
  update_vector(d, rate, in, last - lanes, out);
  update_cell(0);
  update_cell(last);
}

template <class Real>
void stream_band(const Sweep<Real>& sweep, Range band, int steps) {
  // Three rows for each step but the last, and one for each wall's ghosts.
  thread_local std::vector<Real> scratch;
  scratch.resize((3 * steps - 1) * sweep.pitch);
  Real* const rows = scratch.data();
  const auto kept = [&](int step, int y) {
    return rows + (3 * step - 1 + wrap(y, 3)) * sweep.pitch;
  };
  const auto read = [&](int step, int y) -> const Real* {
    return step > 0 ? kept(step, y)
                    : sweep.in + wrap(y, sweep.ny) * sweep.pitch;
  };
  const auto ghost_row = [&](const Ghosts<Real>& wall, const Real* inside,
                             Real* ghosts) HWY_ATTR {
    for (int x = 0; x < sweep.nx; ++x) ghosts[x] = wall.beside(inside[x], x);
    return ghosts;
  };

  for (int front = band.begin - steps + 2; front < band.end + steps; ++front) {
    for (int step = 1; step <= steps; ++step) {
      const int y = front - step;
      const bool is_needed = y >= band.begin - (steps - step);
      if (!is_needed || (!sweep.wraps_y && (y < 0 || y >= sweep.ny))) continue;
      Neighbours<Real> in{read(step - 1, y - 1), read(step - 1, y),
                          read(step - 1, y + 1)};
      if (!sweep.wraps_y && y == 0) {
        in.south = ghost_row(sweep.bottom, in.row, rows);
      }
      if (!sweep.wraps_y && y == sweep.ny - 1) {
        in.north = ghost_row(sweep.top, in.row, rows + sweep.pitch);
      }
      update_row(sweep, in, y,
                 step < steps ? kept(step, y) : sweep.out + y * sweep.pitch);
    }
  }
}

void stream_any_band(const AnySweep& any_sweep, Range band, int steps) {
  std::visit([&](const auto& sweep) { stream_band(sweep, band, steps); },
             any_sweep);
}

}  // namespace laplace::heat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace laplace::heat {

HWY_EXPORT(stream_any_band);

int launch_cpu_simd(const AnySweep& any_sweep, int steps,
                    const Launch& launch) {
  constexpr int deepest = 8;
  constexpr std::size_t cache_bytes = std::size_t{800} * 1024;
  const auto [nx, rows] = std::visit(
      [](const auto& sweep) { return std::pair(sweep.nx, sweep.rows); },
      any_sweep);
  const std::int64_t first = rows.begin;
  const std::int64_t count = rows.size();
  const int bands =
      std::min(threads_for(nx * count, launch.threads), rows.size());
  // A deep pass pays only if its rows stay in cache, and its band is tall
  // beside the rows that it recomputes.
  const auto fitting = cache_bytes / (bytes_of(launch.precision) * nx * 3);
  const int depth =
      std::max(1, std::min({steps, deepest, static_cast<int>(fitting),
                            rows.size() / bands / 8}));
  parallel_for(bands, bands, [&](std::int64_t band) {
    const Range mine{static_cast<int>(first + count * band / bands),
                     static_cast<int>(first + count * (band + 1) / bands)};
    HWY_DYNAMIC_DISPATCH(stream_any_band)(any_sweep, mine, depth);
  });
  return depth;
}

}  // namespace laplace::heat
#endif
