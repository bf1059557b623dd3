// `fused` for a 2D grid with materials or sources. A warp streams up a strip,
// as it does on a uniform 2D grid. Each row's couplings are looked up once, and
// travel with it through the pipeline, so there are registers for fewer steps.
#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/intrinsics.cuh"
#include "sim/heat/kernels/pipeline.cuh"
#include "sim/heat/kernels/register_column.cuh"
#include "sim/heat/kernels/strips.hpp"

namespace laplace::heat {

LaunchMediumSweep launch_fused_box;

namespace {

constexpr int columns = cells_per_lane;
constexpr int rows_prefetched = 4;

template <class Real>
using Strip = RegisterColumn<Real, columns>;

template <class Real>
struct Terms {
  Real west[columns + 1];
  Real south[columns];
  Real inverse_capacity[columns];
  Real heat[columns];

  __device__ Real below(int /*row*/, int k) const { return south[k]; }
  __device__ Real supplied(int /*row*/, int k) const { return heat[k]; }
  __device__ bool changes() const { return true; }
};

// Reads the rows' terms in turn. It loads each row's materials one turn
// early, so that no load has to wait for another.
template <class Real>
class TermReader {
 public:
  __device__ TermReader(const Strip<Real>& strip, int y)
      : strip_(strip), medium_(strip.sweep.medium) {
    load_materials(y);
  }

  __device__ Terms<Real> read(int y) {
    const Terms<Real> terms =
        strip_.is_near_wall(y) ? look_up<true>(y) : look_up<false>(y);
    load_materials(y + 1);
    return terms;
  }

 private:
  __device__ void load_materials(int y) {
    if (medium_.regions == nullptr) return;
    const std::uint8_t* row =
        medium_.regions + strip_.row_start(strip_.layer(y));
#pragma unroll
    for (int k = -1; k <= columns; ++k) {
      materials_[k + 1] = row[strip_.column(k).cell];
    }
  }

  template <bool near_wall>
  __device__ Terms<Real> look_up(int at) {
    const Place y = strip_.template layer<near_wall>(at);
    const auto x = [&](int k) { return strip_.template column<near_wall>(k); };
    const auto kind = [&](int k) {
      return medium_.kind(materials_[k + 1], max(x(k).beyond, y.beyond));
    };
    Terms<Real> terms{};
#pragma unroll
    for (int k = 0; k <= columns; ++k) {
      terms.west[k] = medium_.between(0, kind(k), kind(k - 1));
    }
#pragma unroll
    for (int k = 0; k < columns; ++k) {
      terms.south[k] = medium_.between(1, kind(k), kinds_below_[k]);
      terms.inverse_capacity[k] = medium_.inverse_capacities[kind(k)];
      kinds_below_[k] = kind(k);
    }
    if (medium_.source != nullptr || (near_wall && medium_.has_flux_wall())) {
#pragma unroll
      for (int k = 0; k < columns; ++k) {
        terms.heat[k] =
            medium_.template supplied<near_wall>({x(k).cell, y.cell, 0});
      }
    }
    return terms;
  }

  const Strip<Real>& strip_;
  const Medium<Real>& medium_;
  int materials_[columns + 2] = {};
  int kinds_below_[columns] = {};
};

template <class Real>
__device__ void prefetch(const Strip<Real>& strip, int y) {
  const Medium<Real>& medium = strip.sweep.medium;
  const Place row{std::clamp(y, 0, medium.grid.cells[1] - 1)};
  const std::ptrdiff_t i = strip.row_start(row) + strip.column(0).cell;
  cuda::prefetch_to_cache(strip.sweep.in + i);
  if (medium.regions != nullptr) cuda::prefetch_to_cache(medium.regions + i);
  if (medium.source != nullptr) cuda::prefetch_to_cache(medium.source + i);
}

template <int stages, int max_threads, class Real>
__global__ void __launch_bounds__(max_threads)
    fused_medium(const MediumSweep<Real> sweep, const StripPlan plan,
                 int steps) {
  const int warp = cuda::uniform(threadIdx.x / warp_size);
  const Piece piece = plan.piece(blockIdx.x * (blockDim.x / warp_size) + warp);
  if (piece.rows.size() == 0) return;

  const int halo = strip_halo(steps);
  const int offset = threadIdx.x % warp_size * columns;
  const int x = piece.strip * strip_stride(steps) - halo + offset;
  const bool stays_fresh = offset >= halo && offset < strip_width - halo &&
                           x < sweep.medium.grid.cells[0];
  const Strip<Real> strip(sweep, x);
  Pipeline<stages, Strip<Real>, Terms<Real>> pipeline(steps);
  const auto rate = [&](const Terms<Real>& of, int /*row*/, int k) {
    return sweep.dt * of.inverse_capacity[k];
  };

  // Loads run a row ahead, to hide their latency.
  const int first = piece.rows.begin - steps;
  TermReader reader(strip, first);
  auto next_row = strip.load(first);
  auto next_terms = reader.read(first);
  for (int y = first; y < piece.rows.end + stages; ++y) {
    const auto row = next_row;
    const auto terms = next_terms;
    next_terms = reader.read(y + 1);
    next_row = strip.load(y + 1);
    prefetch(strip, y + rows_prefetched);

    const auto result = pipeline.push(row, terms, rate);
    if (stays_fresh && piece.rows.contains(y - stages))
      result[0].store(sweep.out + strip.index(y - stages));
#pragma unroll
    for (int t = 0; t < stages; ++t) {
      pipeline.heat_along_x(
          t, [&](int /*row*/, int k) { return pipeline.layer(t).west[k]; });
    }
  }
}

template <int stages, int threads, class Real>
int launch_stages(const MediumSweep<Real>& sweep, int wanted,
                  const Launch& launch) {
  const int steps = std::min(wanted, stages);
  const Cell& cells = sweep.medium.grid.cells;
  const StripPlan plan(cells[0], cells[1], {0, cells[1]}, steps,
                       launch.device.multiprocessors *
                           max_threads(steps, sizeof(Real)) / warp_size);
  const int blocks = divide_up(plan.pieces(), launch.block.x / warp_size);
  fused_medium<stages, threads>
      <<<blocks, launch.block.x, 0, launch.stream>>>(sweep, plan, steps);
  cuda::check_launch("fused");
  return steps;
}

}  // namespace

int launch_fused_medium(const AnyMediumSweep& any_sweep, int steps,
                        const Launch& launch) {
  return std::visit(
      [&]<class Real>(const MediumSweep<Real>& sweep) {
        if (sweep.medium.grid.dimensions == 3)
          return launch_fused_box(any_sweep, steps, launch);
        if (launch.block.x > 256)
          return launch_stages<1, max_block_threads>(sweep, steps, launch);
        constexpr int stages = std::is_same_v<Real, float> ? 6 : 3;
        return launch_stages<stages, 256>(sweep, steps, launch);
      },
      any_sweep);
}

}  // namespace laplace::heat
