// Many steps for one trip to memory. One step a pass can be no quicker than
// copying the grid; this kernel reads and writes it once in twelve steps.
//
// A warp streams up a strip 128 cells wide, four cells a lane. For each step
// it keeps the last three rows in registers. Each row it loads completes a row
// of step 1, which completes a row of step 2, and so on, like a pipeline.
// Neighbours to the side come by shuffle, so no warp ever waits for another.
// Strips overlap, because their edges go stale a cell a step.
#include <cuda_pipeline.h>

#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/intrinsics.cuh"
#include "sim/heat/kernels/cells.cuh"
#include "sim/heat/kernels/strips.hpp"
#include "sim/heat/sweep.hpp"

namespace laplace::heat {
namespace {

// From this many steps on, rows queue in shared memory.
constexpr int deep = 8;

// One lane's part of a row.
template <class Real>
using Row = Cells<Real, cells_per_lane>;

// A lane whose piece is far from the walls, which needs no tests.
template <class Real>
class InnerLane {
 public:
  static constexpr bool is_at_wall = false;
  // Loads run this many rows ahead, to hide their latency.
  static constexpr int lead = 3;

  __device__ InnerLane(const Sweep<Real>& sweep, int x, Range rows)
      : next_(sweep.in + rows.begin * sweep.pitch + x),
        pitch_(sweep.pitch),
        end_(rows.end) {}

  // Call for each row in turn.
  __device__ void load(Row<Real>& cells, int y) {
    if (y < end_) cells.load(next_);
    next_ += pitch_;
  }

  __device__ void place_ghosts(Row<Real>&, Row<Real>&, Row<Real>&, Real&, Real&,
                               int) const {}

 protected:
  const Real* next_;
  std::ptrdiff_t pitch_;
  int end_;
};

// A deep pass leaves room for few warps, and no registers to load ahead into.
// So its rows queue in shared memory, copied there in the background.
template <class Real>
class QueuedLane : public InnerLane<Real> {
 public:
  static constexpr int lead = 0;
  static constexpr int slots = std::is_same_v<Real, float> ? 4 : 6;

  __device__ QueuedLane(const Sweep<Real>& sweep, int x, Range rows)
      : InnerLane<Real>(sweep, x - lane() * cells_per_lane, rows) {
    extern __shared__ float4 shared[];
    queue_ = reinterpret_cast<Row<Real>*>(shared) +
             threadIdx.x / warp_size * slots * warp_size;
#pragma unroll
    for (int k = 0; k < slots - 1; ++k) request(k, rows.begin + k);
  }

  __device__ void load(Row<Real>& cells, int y) {
    __pipeline_wait_prior(slots - 2);
    __syncwarp();  // The row is whole, and all have read the one before it.
    cells = queue_[slot_ * warp_size + lane()];
    request((slot_ + slots - 1) % slots, y + slots - 1);
    slot_ = (slot_ + 1) % slots;
  }

 private:
  static __device__ int lane() { return threadIdx.x % warp_size; }

  __device__ void request(unsigned slot, int y) {
    auto* to = reinterpret_cast<float4*>(queue_ + slot * warp_size) + lane();
    auto* from = reinterpret_cast<const float4*>(this->next_) + lane();
    if (y < this->end_) {
#pragma unroll
      for (int k = 0; k < int(sizeof(Row<Real>) / sizeof(*to)); ++k) {
        __pipeline_memcpy_async(to + k * warp_size, from + k * warp_size,
                                sizeof(*to));
      }
    }
    __pipeline_commit();
    this->next_ += this->pitch_;
  }

  Row<Real>* queue_;
  unsigned slot_ = 0;
};

// A lane that may hang over a wall. What it holds out there is never a result,
// so ghost cells can take those places.
template <class Real, bool is_short_of_registers>
class WallLane {
 public:
  static constexpr bool is_at_wall = true;
  static constexpr int lead = is_short_of_registers ? 0 : 3;

  __device__ WallLane(const Sweep<Real>& sweep, int x, Range /*rows*/)
      : sweep_(sweep), x_(x) {}

  __device__ void load(Row<Real>& cells, int y) const {
    y = inside(y, sweep_.ny, sweep_.wraps_y);
#pragma unroll
    for (int k = 0; k < cells_per_lane; ++k) {
      cells.at[k] =
          sweep_.at(inside(cuda::afresh(x_) + k, sweep_.nx, sweep_.wraps_x), y);
    }
  }

  __device__ void place_ghosts(Row<Real>& south, Row<Real>& row,
                               Row<Real>& north, Real& west, Real& east,
                               int y) const {
    if (!sweep_.wraps_y && (y == 0 || y == sweep_.ny - 1)) {
      if (y == 0) south = ghost_row(sweep_.bottom, row);
      if (y == sweep_.ny - 1) north = ghost_row(sweep_.top, row);
    }
    const Real left = sweep_.left.offsets[y];
    const Real right = sweep_.right.offsets[y];
    const int last = sweep_.wraps_x ? -1 : sweep_.nx - 1 - x_;
    if (!sweep_.wraps_x && x_ == 0)
      west = fma(sweep_.left.gain, row.at[0], left);
#pragma unroll
    for (int k = 0; k < cells_per_lane; ++k) {
      Real& beyond = k + 1 < cells_per_lane ? row.at[k + 1] : east;
      if (k == last) beyond = fma(sweep_.right.gain, row.at[k], right);
    }
  }

 private:
  __device__ Row<Real> ghost_row(const Ghosts<Real>& wall,
                                 const Row<Real>& row) const {
    Row<Real> ghosts;
    ghosts.load(wall.offsets + cuda::afresh(x_));
#pragma unroll
    for (int k = 0; k < cells_per_lane; ++k) {
      ghosts.at[k] = fma(wall.gain, row.at[k], ghosts.at[k]);
    }
    return ghosts;
  }

  const Sweep<Real>& sweep_;
  int x_;
};

// Row y, one step later.
template <bool is_square, class Real, class Lane>
__device__ Row<Real> step(const Lane& lane, Rates<Real> rate, Row<Real> south,
                          Row<Real> row, Row<Real> north, int y) {
  constexpr int last = cells_per_lane - 1;
  Real west = row.west();
  Real east = row.east();
  lane.place_ghosts(south, row, north, west, east, y);
  Row<Real> next;
#pragma unroll
  for (int k = 0; k <= last; ++k) {
    next.at[k] =
        update(rate, is_square, row.at[k], k == 0 ? west : row.at[k - 1],
               k == last ? east : row.at[k + 1], south.at[k], north.at[k]);
  }
  return next;
}

// Doubles are the nearer to the limit of memory, and gain by leaving the cache
// to the rows that are read twice.
__device__ void store(const Row<float>& row, float* out) {
  row.store(out);
}
__device__ void store(const Row<double>& row, double* out) {
  row.store_for_good(out);
}

template <int steps, bool is_square, class Lane, class Real>
__device__ void stream(const Sweep<Real>& sweep, const Piece piece) {
  constexpr int halo = strip_halo(steps);
  const int offset = threadIdx.x % warp_size * cells_per_lane;
  const int x = piece.strip * strip_stride(steps) - halo + offset;
  const bool stays_fresh =
      offset >= halo && offset < strip_width - halo && x < sweep.nx;
  const Range needed{piece.rows.begin - steps, piece.rows.end + steps};
  Lane lane(sweep, x, needed);
  Real* out = sweep.out + piece.rows.begin * sweep.pitch + x;

  // Three rows a turn, so that each has a fixed place in these arrays and they
  // can live in registers.
  Row<Real> kept[steps][3] = {};
  Row<Real> ahead[3] = {};
#pragma unroll
  for (int k = 0; k < Lane::lead; ++k) lane.load(ahead[k], needed.begin + k);

  for (int y = needed.begin; y < needed.end; y += 3) {
#pragma unroll
    for (int k = 0; k < 3; ++k) {
      Row<Real> row = ahead[k];
      lane.load(Lane::lead > 0 ? ahead[k] : row, y + k + Lane::lead);
#pragma unroll
      for (int t = 0; t < steps; ++t) {
        kept[t][k] = row;
        row = step<is_square>(lane, sweep.rate, kept[t][(k + 1) % 3],
                              kept[t][(k + 2) % 3], kept[t][k], y + k - t - 1);
      }
      const bool is_result = piece.rows.contains(y + k - steps);
      // Along a wall there is no register to keep the pointer in.
      if (Lane::is_at_wall) out = sweep.out + (y + k - steps) * sweep.pitch + x;
      if (is_result && stays_fresh) store(row, out);
      out += is_result ? sweep.pitch : 0;
    }
  }
}

// As a real call, its hunger for registers cannot make the inner path spill.
template <int steps, bool is_square, class Real>
__device__ __noinline__ void stream_apart(const Sweep<Real>& sweep,
                                          const Piece piece) {
  stream<steps, is_square, WallLane<Real, true>>(sweep, piece);
}

template <int steps, bool is_square, class Real>
__global__ void __launch_bounds__(max_threads(steps, sizeof(Real)))
    fused(const __grid_constant__ Sweep<Real> sweep, const StripPlan plan) {
  const int warp = cuda::uniform(threadIdx.x / warp_size);
  const Piece piece = plan.piece(blockIdx.x * (blockDim.x / warp_size) + warp);
  if (piece.rows.size() == 0) return;
  if (!piece.near_wall) {
    using Lane =
        std::conditional_t<steps >= deep, QueuedLane<Real>, InnerLane<Real>>;
    stream<steps, is_square, Lane>(sweep, piece);
  } else if constexpr (steps >= deep && std::is_same_v<Real, double>) {
    stream_apart<steps, is_square>(sweep, piece);
  } else {
    stream<steps, is_square, WallLane<Real, steps != 4>>(sweep, piece);
  }
}

// Launches the first of the depths that suits `wanted`, the block and the grid.
template <int steps, int... shallower, class Real>
int launch_deepest(const Sweep<Real>& sweep, int wanted, const Launch& launch) {
  static_assert(std::max(2 * steps + 3, strip_width) <= wall_margin);
  constexpr int resident_threads = max_threads(steps, sizeof(Real));
  const StripPlan plan(
      sweep.nx, sweep.ny, sweep.rows, steps,
      launch.device.multiprocessors * resident_threads / warp_size);
  if constexpr (sizeof...(shallower) > 0) {
    // On a small grid, filling a deep pipeline takes longer than the work.
    const bool is_too_deep = steps > 4 && plan.piece_rows() < 6 * steps;
    if (wanted < steps || launch.block.x > resident_threads || is_too_deep) {
      return launch_deepest<shallower...>(sweep, wanted, launch);
    }
  }
  const int blocks = divide_up(plan.pieces(), launch.block.x / warp_size);
  const auto kernel = sweep.rate.is_square() ? fused<steps, true, Real>
                                             : fused<steps, false, Real>;
  const std::size_t queue_bytes =
      steps >= deep ? QueuedLane<Real>::slots * sizeof(Row<Real>) : 0;
  cuda::allow_shared_bytes(kernel, launch.block.x * queue_bytes);
  kernel<<<blocks, launch.block.x, launch.block.x * queue_bytes,
           launch.stream>>>(sweep, plan);
  cuda::check_launch("fused");
  return steps;
}

}  // namespace

int launch_fused(const AnySweep& any_sweep, int steps, const Launch& launch) {
  if (const auto* sweep = std::get_if<Sweep<float>>(&any_sweep)) {
    return launch_deepest<12, 8, 4, 2, 1>(*sweep, steps, launch);
  }
  // More steps of doubles would not fit in a thread's 255 registers.
  return launch_deepest<10, 4, 2, 1>(std::get<Sweep<double>>(any_sweep), steps,
                                     launch);
}

}  // namespace laplace::heat
