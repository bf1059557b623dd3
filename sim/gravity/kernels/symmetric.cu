// Newton's third law: each pair is computed once and pulls on both bodies,
// which takes 17 instructions where two one-sided pulls take 26.
//
// A block takes one pair of tiles. Its threads hold the home tile in
// registers, and each warp meets the away tile 32 bodies at a time. The lanes
// read those from shared memory at rotating offsets, so no two lanes work on
// the same visitor at once, and each visitor's sum travels from lane to lane
// with it, by shuffle.
//
// Tile pairs are numbered in rounds: in round r, tile t meets tile t + r.
// Ranks share out the rounds.
#include <algorithm>
#include <string>

#include "sim/core/error.hpp"
#include "sim/device/cuda/handles.hpp"
#include "sim/device/cuda/intrinsics.cuh"
#include "sim/gravity/kernels/ordered_sums.cuh"
#include "sim/gravity/kernels/symmetric_steps.cuh"

namespace laplace::gravity {
namespace {

// The 32 visitors stand twice in a row, so that rotating needs no modulo.
constexpr int ring_size = 2 * warp_size;

// The more bodies a thread holds, the more registers it needs.
constexpr int max_threads(int held, std::size_t real_bytes) {
  if (real_bytes == sizeof(double)) return held > 8 ? 0 : 1024 / held;
  if (held <= 2) return max_block_threads;
  return held <= 8 ? 512 : 384;
}

// A body in the ring. A vector load fills consecutive registers, which
// alternate between two banks that each give one operand a cycle. With x and y
// swapped, a visitor's x is in another bank than that of a body at home.
template <class Real>
struct alignas(16) Visitor {
  Real y, x, mass, z;

  __device__ Visitor(const Point<Real>& body)
      : y(body.y), x(body.x), mass(body.mass), z(body.z) {}
  __device__ operator Point<Real>() const { return {x, y, z, mass}; }
};

template <Want want, class Real>
__device__ void pass_to_next_lane(ForceSum<Real>& sum, int lane) {
  if constexpr (want != Want::potential) {
    sum.x = __shfl_sync(~0U, sum.x, lane + 1);
    sum.y = __shfl_sync(~0U, sum.y, lane + 1);
    sum.z = __shfl_sync(~0U, sum.z, lane + 1);
  }
  if constexpr (want != Want::acceleration) {
    sum.potential = __shfl_sync(~0U, sum.potential, lane + 1);
  }
}

// Every body the warp holds meets every visitor in the ring. `reaction` starts
// and ends as the sum of the visitor with this lane's number.
template <int unrolled, int held, class Real, Want want>
__device__ void meet(const Pass<Real, want>& pass, const Visitor<Real>* ring,
                     const Point<Real> (&home)[held],
                     ForceSum<Real> (&sum)[held], ForceSum<Real>& reaction) {
  const int lane = threadIdx.x % warp_size;
  const Visitor<Real>* next = ring + lane;
#pragma unroll unrolled
  for (int turn = 0; turn < warp_size; ++turn) {
    const Point<Real> visitor = Visitor(*next++);
#pragma unroll
    for (int k = 0; k < held; ++k) {
      const auto apart =
          separation(home[k], visitor, pass.softening_squared, false);
      add_force<want>(sum[k], apart, visitor.mass);
      add_force<want>(reaction, apart, home[k].mass);
    }
    pass_to_next_lane<want>(reaction, lane);
  }
}

// A tile meets itself one-sidedly. `self` is where home[0] is in the ring.
template <int held, class Real, Want want>
__device__ void meet_own(const Pass<Real, want>& pass,
                         const Visitor<Real>* ring, int self,
                         const Point<Real> (&home)[held],
                         ForceSum<Real> (&sum)[held]) {
#pragma unroll(held > 4 ? 1 : (held > 1 ? 2 : 8))
  for (int j = 0; j < warp_size; ++j) {
#pragma unroll
    for (int k = 0; k < held; ++k) {
      pass.add(sum[k], home[k], Visitor(ring[j]),
               j == self + k * int(blockDim.x));
    }
  }
}

template <int held, class Real, Want want>
__global__ void __launch_bounds__(max_threads(held, sizeof(Real)), 1)
    symmetric(const Pass<Real, want> pass, const OrderedSums ordered_sums) {
  extern __shared__ float4 shared[];
  const int lane = threadIdx.x % warp_size;
  const int warp = cuda::uniform(threadIdx.x / warp_size);
  const int warps = blockDim.x / warp_size;
  auto* reactions = reinterpret_cast<ForceSum<Real>*>(shared);
  auto* ring =
      reinterpret_cast<Visitor<Real>*>(reactions + ordered_sums.tile_bodies) +
      warp * ring_size;

  const unsigned long long pair = cuda::uniform(ordered_sums.take_ticket());
  const int round = int(pair / ordered_sums.tiles);
  const int home_tile = int(pair % ordered_sums.tiles);
  const int away_tile = (home_tile + round) % ordered_sums.tiles;

  Point<Real> home[held];
  ForceSum<Real> sum[held] = {};
#pragma unroll
  for (int k = 0; k < held; ++k) {
    home[k] = pass.sources.padded(home_tile * ordered_sums.tile_bodies +
                                  k * blockDim.x + threadIdx.x);
  }

  // In each shift every warp has a different share of the away tile.
  for (int shift = 0; shift < warps; ++shift) {
    const int share = (warp + shift) % warps * held * warp_size;
#pragma unroll 1
    for (int first = share; first < share + held * warp_size;
         first += warp_size) {
      ring[lane] = ring[lane + warp_size] = pass.sources.padded(
          away_tile * ordered_sums.tile_bodies + first + lane);
      __syncwarp();  // The ring is whole before any lane reads it.
      if (round == 0) {
        meet_own(pass, ring, threadIdx.x - first, home, sum);
      } else {
        ForceSum<Real> reaction =
            shift > 0 ? reactions[first + lane] : ForceSum<Real>{};
        constexpr int unrolled = held > 8 ? 1 : (held > 1 ? 2 : 8);
        meet<unrolled>(pass, ring, home, sum, reaction);
        reactions[first + lane] = reaction;
      }
      __syncwarp();  // All have read the ring before it is refilled.
    }
    __syncthreads();  // A share's reactions are done before it changes hands.
  }

  // Even pages take actions and odd pages reactions, round by round in turn.
  const int depth = ordered_sums.pages / 2;
  ordered_sums.enter(2 * (round % depth), home_tile, round / depth, sum);
  if (round == 0) return;
#pragma unroll
  for (int k = 0; k < held; ++k) {
    const ForceSum<Real> reaction = reactions[k * blockDim.x + threadIdx.x];
    sum[k] = {-reaction.x, -reaction.y, -reaction.z, reaction.potential};
  }
  ordered_sums.enter(2 * ((round - 1) % depth) + 1, away_tile,
                     (round - 1) / depth, sum);
}

// The loop of `symmetric`, for two tiles that follow each other in the sources.
// Calling it from there too shifts that kernel's register banks, and costs 3%.
template <int held, class Real, Want want>
__device__ void meet_tiles(const Pass<Real, want>& pass, bool is_own,
                           ForceSum<Real>* reactions,
                           ForceSum<Real> (&sum)[held]) {
  const int lane = threadIdx.x % warp_size;
  const int warp = cuda::uniform(threadIdx.x / warp_size);
  const int warps = blockDim.x / warp_size;
  auto* ring = reinterpret_cast<Visitor<Real>*>(reactions + held * blockDim.x) +
               warp * ring_size;

  Point<Real> home[held];
#pragma unroll
  for (int k = 0; k < held; ++k) {
    home[k] = pass.sources.padded(k * blockDim.x + threadIdx.x);
  }

  // In each shift every warp has a different share of the away tile.
  for (int shift = 0; shift < warps; ++shift) {
    const int share = (warp + shift) % warps * held * warp_size;
#pragma unroll 1
    for (int first = share; first < share + held * warp_size;
         first += warp_size) {
      ring[lane] = ring[lane + warp_size] =
          pass.sources.padded(held * blockDim.x + first + lane);
      __syncwarp();  // The ring is whole before any lane reads it.
      if (is_own) {
        meet_own(pass, ring, threadIdx.x - first, home, sum);
      } else {
        ForceSum<Real> reaction =
            shift > 0 ? reactions[first + lane] : ForceSum<Real>{};
        meet<(held > 1 ? 8 : 16)>(pass, ring, home, sum, reaction);
        reactions[first + lane] = reaction;
      }
      __syncwarp();  // All have read the ring before it is refilled.
    }
    __syncthreads();  // A share's reactions are done before it changes hands.
  }
}

struct TileMeeting {
  template <int held, class Real, Want want>
  __device__ void operator()(const Pass<Real, want>& pass, bool is_own,
                             ForceSum<Real>* reactions,
                             ForceSum<Real> (&sum)[held]) const {
    meet_tiles(pass, is_own, reactions, sum);
  }
};

// This also clears the counters for the next pass, which saves it a launch.
__global__ void finish_sums(const OrderedSums ordered_sums, int bodies,
                            ForceSum<double>* sums) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < bodies) sums[i] = ordered_sums.balance(i);
  for (int k = i; k < ordered_sums.counters(); k += gridDim.x * blockDim.x) {
    ordered_sums.entries[k] = 0;
  }
}

// For a rank whose first round is not 0: sets the counters as the rounds before
// would have left them.
__global__ void skip_rounds(const OrderedSums ordered_sums, int rounds) {
  const int account = blockIdx.x * blockDim.x + threadIdx.x;
  const int page = account / ordered_sums.tiles;
  if (page < ordered_sums.pages) {
    ordered_sums.entries[account] =
        divide_up(rounds - page % 2 - page / 2, ordered_sums.pages / 2);
  } else if (account == ordered_sums.counters() - 1) {
    ordered_sums.entries[account] = std::int64_t{rounds} * ordered_sums.tiles;
  }
}

constexpr std::int64_t pairs_of(std::int64_t tiles) {
  return tiles * (tiles + 1) / 2;
}

std::size_t shared_bytes(const Launch& launch, int held) {
  const int rings = launch.block.x / warp_size * ring_size;
  return bytes_of(launch.precision) * 4 * (held * launch.block.x + rings);
}

bool fits(const Launch& launch, int held) {
  return launch.block.x <= max_threads(held, bytes_of(launch.precision)) &&
         shared_bytes(launch, held) < launch.device.shared_bytes_per_block;
}

// Holding more bodies spreads the shuffles over more pairs, but makes fewer
// blocks. This picks the least work for the busiest multiprocessor.
int choose_held(const Launch& launch, int bodies) {
  constexpr double instructions_per_pair = 17;
  constexpr double instructions_per_visitor = 8;
  const auto cost = [&](int held) {
    const std::int64_t blocks =
        pairs_of(divide_up(bodies, held * launch.block.x));
    return double(
               divide_up<std::int64_t>(blocks, launch.device.multiprocessors)) *
           held * (held * instructions_per_pair + instructions_per_visitor);
  };
  int best = 1;
  for (const int held : {2, 4, 8, 12}) {
    if (fits(launch, held) && cost(held) < cost(best)) best = held;
  }
  return best;
}

template <class Real, Want want>
auto kernel_holding(int held) {
  if constexpr (std::is_same_v<Real, float>) {
    if (held == 12) return symmetric<12, Real, want>;
  }
  if (held == 8) return symmetric<8, Real, want>;
  if (held == 4) return symmetric<4, Real, want>;
  return held == 2 ? symmetric<2, Real, want> : symmetric<1, Real, want>;
}

class Symmetric final : public PairSum {
 public:
  Symmetric(const Launch& launch, int bodies)
      : launch_(launch),
        held_(choose_held(launch, bodies)),
        wave_(launch.device.multiprocessors * divide_up(512, launch.block.x)),
        shared_bytes_(shared_bytes(launch, held_)) {
    ordered_sums_.tile_bodies = held_ * launch.block.x;
    ordered_sums_.tiles = divide_up(bodies, ordered_sums_.tile_bodies);
    // Enough pages that blocks running at the same time seldom share one.
    ordered_sums_.pages =
        2 * std::min(rounds(), divide_up(wave_, ordered_sums_.tiles));
    totals_ = cuda::Buffer<ForceSum<double>>(std::size_t(ordered_sums_.pages) *
                                             ordered_sums_.tiles *
                                             ordered_sums_.tile_bodies);
    entries_ = cuda::Buffer<unsigned long long>(ordered_sums_.counters());
    totals_.clear(launch.stream);
    entries_.clear(launch.stream);
    ordered_sums_.totals = totals_.data();
    ordered_sums_.entries = entries_.data();

    if (!fits(launch, held_)) {
      throw InputError(launch.device.name +
                       " has too little shared memory to launch 'symmetric' "
                       "with block " +
                       launch.block.text() + ": use a smaller block");
    }
    if (ordered_sums_.pages == 2 * rounds())
      steps_.emplace(launch, ordered_sums_, pairs_of(ordered_sums_.tiles),
                     shared_bytes_);
  }

  void run(const AnyPass& any_pass, Pacer& pacer) override {
    std::visit([&](const auto& pass) { run_pass(pass, pacer); }, any_pass);
  }

  int bodies_per_thread() const override { return held_; }

  bool can_take_steps() const override { return steps_ && steps_->fit(); }
  void take_steps(const LeapfrogSteps& steps) override { steps_->take(steps); }

 private:
  int rounds() const { return ordered_sums_.tiles / 2 + 1; }

  // The last round may be half a one.
  std::int64_t pairs_before(std::int64_t round) const {
    return std::min(round * ordered_sums_.tiles, pairs_of(ordered_sums_.tiles));
  }

  template <class Real, Want want>
  void run_pass(const Pass<Real, want>& pass, Pacer& pacer) {
    const auto kernel = kernel_holding<Real, want>(held_);
    cuda::allow_shared_bytes(kernel, shared_bytes_);
    const Range own = pass.share.of({0, rounds()});
    const std::int64_t pairs = pairs_before(own.end) - pairs_before(own.begin);
    if (own.begin > 0) {
      totals_.clear(launch_.stream);
      skip_rounds<<<divide_up(ordered_sums_.counters(), 64), 64, 0,
                    launch_.stream>>>(ordered_sums_, own.begin);
      cuda::check_launch("skip_rounds");
    }
    pacer.in_slices(
        divide_up<std::int64_t>(pairs, wave_), [&](LongRange waves) {
          const auto blocks =
              std::min(waves.end * wave_, pairs) - waves.begin * wave_;
          kernel<<<blocks, launch_.block.x, shared_bytes_, launch_.stream>>>(
              pass, ordered_sums_);
          cuda::check_launch("symmetric");
        });
    const int bodies = pass.sources.end;
    finish_sums<<<divide_up(bodies, 64), 64, 0, launch_.stream>>>(
        ordered_sums_, bodies, pass.sums);
    cuda::check_launch("finish_sums");
  }

  Launch launch_;
  int held_;
  int wave_;  // about as many blocks as run at once
  std::size_t shared_bytes_;
  OrderedSums ordered_sums_{};
  cuda::Buffer<ForceSum<double>> totals_;
  cuda::Buffer<unsigned long long> entries_;
  std::optional<SymmetricSteps<TileMeeting>> steps_;
};

}  // namespace

std::unique_ptr<PairSum> make_symmetric(const Launch& launch, int bodies) {
  return std::make_unique<Symmetric>(launch, bodies);
}

}  // namespace laplace::gravity
