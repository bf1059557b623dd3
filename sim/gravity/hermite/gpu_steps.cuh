// The whole loop of block steps, as one cooperative kernel.
//
// The particles are dealt out to the thread blocks, eight at a time. Each block predicts its own,
// pulls every particle that is due with them, and corrects its own. So a step needs only one
// barrier across the grid:
//
//   wait for the notices of the blocks that had particles in the last step
//   find the soonest of all; predict the own; sum their pull on those that are due
//   ── barrier ──
//   add up all blocks' parts of the pull on the own; correct those
//   post the own that are due soonest, and a notice of when and how many
//
// A step with many particles goes in rounds, each with up to one for every warp of the grid, and a
// launch may end before any round. No sum's order depends on timing.
#pragma once

#include <utility>

#include <cooperative_groups.h>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>

#include "sim/device/cuda/intrinsics.cuh"
#include "sim/gravity/hermite/gpu_pulls.cuh"
#include "sim/gravity/hermite/gpu_steps.hpp"

namespace laplace::gravity::loop {

constexpr int threads = 512;
constexpr int warps = threads / warp_size;
constexpr int most_blocks = 256;

// All but the closest passes take fewer steps than this, and cost less than calling the host would.
constexpr int steps_before_grouping = 256;

// Steps are powers of two that end on multiples of themselves. So the number of zeros at the end of
// a tick that is due tells the tick, and the fewer the sooner.
constexpr int call_for_host = -1;
constexpr int never = 63;

// It fits one atomic word.
struct alignas(8) Notice {
  int count;
  int zeros : 8;
  int step : 24;  // of this launch, after which it was posted
};

// Each is the first round of the launch in which that came up. A plain flag could change between
// two blocks' reading of it.
struct alignas(8) StopFlags {
  unsigned out_of_time;
  unsigned contact;
};

// A launch begins with all its bits set.
struct Signals {
  StopFlags stop_flags;
  std::uint64_t notices[most_blocks];
};

struct Progress {
  std::int64_t now;  // of the last whole step
  int round;         // of the next
  bool is_paused;
  std::int64_t body_steps;
};

template <class Real>
struct Arguments {
  GpuStepsRequest request;
  Progress start;
  std::uint64_t nanoseconds;

  // The sizes count ParticleLanes. The next two are for each thread block.
  int size;
  int share;
  int tile_size;
  bool fits_in_shared;

  // In the host's memory.
  ParticleLanes* mirror;
  const bool* is_changed;
  Progress* progress;  // of each thread block

  ParticleLanes* particles;
  PackedParticle<Real>* posted;
  PullSum<double>* pulls;  // on those
  PullSum<Real>* parts;    // of this round and the last, by target and then by thread block
  Signals* signals;
};

template <class To, class From>
__device__ To bits_as(const From& from) {
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

using Scan = cub::BlockScan<int, threads, cub::BLOCK_SCAN_WARP_SCANS>;

struct Scratch {
  Scan::TempStorage scan;
  int least[warps];
  // This round's targets, each as the number in the grid of the warp that adds up its parts.
  std::uint16_t targets[most_blocks * warps];
  int target_count;
  int own_due;
  PullSum<double> pulls[warps];  // of the last round, which are quicker to read from here
};

// Returns whether it needs the host.
template <bool has_fields>
__device__ __forceinline__ bool correct(const StepRules& rules, ParticleLanes& own, int k,
                                        AccelerationJerk pull, double now) {
  const double h = (now - own.tick[k]) * rules.tick;
  const double time = rules.time_at(now);
  const Trajectory before = own.get(k);
  if constexpr (has_fields) pull = pull + pull_of(rules.fields, before.after(h), time);
  own.set(k, {corrected(before, pull, h), pull}, now);
  const double wanted = rules.wanted_step<has_fields>(before, {before.after(h), pull}, h, time);
  const auto tick = static_cast<std::int64_t>(now);
  own.wanted_step[k] = wanted;
  own.due[k] = now + static_cast<double>(rules.ticks_of_step(wanted, tick));

  const bool is_close = own.mass[k] > 0 && rules.may_need_group(pull);
  const bool needs_group =
      own.close_steps[k] >= steps_before_grouping && rules.is_at_fourth_step(wanted, tick);
  own.close_steps[k] = is_close && !needs_group ? own.close_steps[k] + 1 : 0;
  return needs_group || own.due[k] == now;
}

// Inlined, it would take the registers of every other run.
__device__ __noinline__ inline bool correct_in_fields(const StepRules& rules, ParticleLanes& own,
                                                      int k, AccelerationJerk pull, double now) {
  return correct<true>(rules, own, k, pull, now);
}

// One thread block's part.
template <class Real>
class Slice {
 public:
  using Packed = PackedParticle<Real>;

  __device__ Slice(const Arguments<Real>& arguments, Scratch& scratch, std::byte* shared)
      : in_(arguments),
        rules_(arguments.request.rules),
        scratch_(scratch),
        tile_(reinterpret_cast<Packed*>(shared)),
        stored_(in_.particles + blockIdx.x * in_.share),
        own_(in_.fits_in_shared
                 ? reinterpret_cast<ParticleLanes*>(tile_ + in_.tile_size * lane_count)
                 : stored_),
        size_(own_among(in_.size)),
        // A tracer pulls nothing, but it can be touched.
        source_count_(lane_count * (in_.request.largest_radius > 0
                                        ? size_
                                        : own_among(in_.request.source_blocks))),
        progress_(in_.start) {}

  __device__ void run() {
    load();
    int soonest = never;
    for_each_own(
        [&](const ParticleLanes& own, int k) { soonest = min(soonest, zeros_of(own.due[k])); });
    post(soonest);
    progress_.is_paused = false;
    while (step()) continue;
    store();
  }

 private:
  static __device__ int warp() { return threadIdx.x / warp_size; }
  static __device__ int lane() { return threadIdx.x % warp_size; }
  // The block whose notices this thread reads. The first threads have the most predicting to do.
  static __device__ unsigned watched() { return threads - 1 - threadIdx.x; }
  static __device__ int own_among(int all) {
    return (all + gridDim.x - 1 - blockIdx.x) / gridDim.x;
  }
  static __device__ int place_of(int own) { return own * gridDim.x + blockIdx.x; }
  __device__ std::size_t first_posted_by(int block) const {
    return std::size_t{lane_count} * in_.share * block;
  }
  __device__ bool has_stepped() const { return progress_.now >= in_.request.first; }

  static __device__ void copy_by_warp(ParticleLanes& to, const ParticleLanes& from) {
    for (unsigned k = lane(); k < sizeof(ParticleLanes) / sizeof(uint4); k += warp_size)
      reinterpret_cast<uint4*>(&to)[k] = reinterpret_cast<const uint4*>(&from)[k];
  }

  __device__ void load() {
    for (int k = warp(); k < size_; k += warps) {
      if (!progress_.is_paused && in_.is_changed[blockIdx.x * in_.share + k]) {
        copy_by_warp(own_[k], in_.mirror[place_of(k)]);
      } else if (own_ != stored_) {
        copy_by_warp(own_[k], stored_[k]);
      }
    }
    if (threadIdx.x == 0) scratch_.target_count = 0;
    __syncthreads();
  }

  __device__ void store() {
    for (int k = warp(); k < size_; k += warps) {
      if (own_ != stored_) copy_by_warp(stored_[k], own_[k]);
      const bool has_moved = own_[k].tick[lane() % lane_count] >= in_.request.first;
      if (!progress_.is_paused && __any_sync(~0U, has_moved))
        copy_by_warp(in_.mirror[place_of(k)], own_[k]);
    }
    if (threadIdx.x == 0) in_.progress[blockIdx.x] = progress_;
  }

  template <class Visit>
  __device__ void for_each_own(const Visit& visit) {
    for (int i = threadIdx.x; i < size_ * lane_count; i += threads)
      visit(own_[i / lane_count], i % lane_count);
  }

  __device__ int least_in_block(int value) {
    value = cuda::least_in_warp(value);
    if (lane() == 0) scratch_.least[warp()] = value;
    __syncthreads();
    return cuda::least_in_warp(scratch_.least[lane() % warps]);
  }

  static __device__ int zeros_of(double due) {
    return std::isinf(due) ? never : __ffsll(static_cast<long long>(due)) - 1;
  }
  __device__ std::int64_t next_tick(int zeros) const {
    return ((progress_.now >> zeros) + 1) << zeros;
  }
  __device__ auto notice_of(int block) const {
    return ::cuda::atomic_ref<std::uint64_t, ::cuda::thread_scope_device>(
        in_.signals->notices[block]);
  }

  __device__ Packed predict(const ParticleLanes& own, int k, double now) const {
    const double h = (now - own.tick[k]) * rules_.tick;
    const Trajectory trajectory = own.get(k);
    const JerkUnits& units = in_.request.units;
    Packed packed = Packed::of(trajectory.after(h), own.mass[k], units);
    if (in_.request.largest_radius > 0 && std::isfinite(own.due[k])) {
      packed.age = static_cast<Real>(h * units.length / units.speed);
      packed.reach =
          static_cast<Real>(units.length * (3 * in_.request.largest_radius +
                                            h * h * length(trajectory.pull.acceleration)));
    }
    return packed;
  }

  // `soonest` is of this thread's particles.
  __device__ void post(int soonest) {
    const int zeros = least_in_block(soonest);
    const double due = zeros == never || zeros == call_for_host ? -1 : next_tick(zeros);
    int count = 0;
    for_each_own([&](const ParticleLanes& own, int k) { count += own.due[k] == due ? 1 : 0; });
    int rank = 0;
    Scan(scratch_.scan).ExclusiveSum(count, rank, count);
    for_each_own([&](ParticleLanes& own, int k) {
      if (own.due[k] != due) return;
      own.rank[k] = rank;
      in_.posted[first_posted_by(blockIdx.x) + rank++] = predict(own, k, due);
    });
    __syncthreads();
    if (threadIdx.x > 0) return;
    notice_of(blockIdx.x)
        .store(bits_as<std::uint64_t>(Notice{count, zeros, steps_}), ::cuda::memory_order_release);
  }

  __device__ void fill_tile(int first, double now) {
    for (int j = threadIdx.x; j < tile_length(first); j += threads)
      tile_[j] = predict(own_[(first + j) / lane_count], j % lane_count, now);
  }
  __device__ int tile_length(int first) const {
    return min(in_.tile_size * lane_count, source_count_ - first);
  }

  __device__ const Packed& posted(int target) const {
    return in_.posted[first_posted_by(target / warps) + progress_.round * warps + target % warps];
  }
  __device__ PullSum<Real>* parts_of(int target) const {
    return in_.parts + (rounds_ % 2 * gridDim.x * warps + target) * gridDim.x;
  }

  template <int team, int held>
  __device__ __forceinline__ void pull_targets(int count, int first_source) {
    constexpr int in_warp = warp_size / team * held;
    for (int of_warp = warp() * in_warp; of_warp < count; of_warp += warps * in_warp) {
      const int first = of_warp + lane() / team * held;
      Packed targets[held];
#pragma unroll
      for (int k = 0; k < held; ++k)
        targets[k] = posted(scratch_.targets[min(first + k, count - 1)]);
      PullSum<Real> sum = sum_in_team<team>(targets, tile_, tile_length(first_source),
                                            static_cast<Real>(in_.request.units.least_square));
      const int k = lane() % team;
      if (k >= held || first + k >= count) continue;
      PullSum<Real>& part = parts_of(scratch_.targets[first + k])[blockIdx.x];
      if (first_source > 0) sum += part;
      part = sum;
    }
  }

  // On straight lines. The host then looks closely.
  __device__ void look_for_contacts(int count, int first_source) {
    for (int k = warp(); k < count; k += warps) {
      const Packed target = posted(scratch_.targets[k]);
      for (int j = lane(); j < tile_length(first_source); j += warp_size) {
        const Packed& source = tile_[j];
        Real square = 0, closing = 0, speed_square = 0;
#pragma unroll
        for (int axis = 0; axis < 3; ++axis) {
          const Real x = target.distance_to(source, axis);
          const Real v = source.velocity[axis] - target.velocity[axis];
          square += x * x;
          closing += x * v;
          speed_square += v * v;
        }
        const Real ago = closing > 0 ? min(closing / speed_square, target.age) : 0;
        // The last term is for rounding. A square of 0 is the target's own.
        const Real miss = square + ago * (ago * speed_square - 2 * closing) - Real{1e-5} * square;
        if (miss < target.reach * target.reach && square > 0 && source.reach > 0)
          atomicMin(&in_.signals->stop_flags.contact, rounds_);
      }
    }
  }

  // The tile has the first sources already.
  __device__ void pull_with_own(double now) {
    const int count = scratch_.target_count;
    for (int first = 0;;) {
      // For few targets, what counts is how soon they are done.
      if (count <= 2 * warps) {
        pull_targets<warp_size, 1>(count, first);
      } else {
        pull_targets<4, 2>(count, first);
      }
      if (in_.request.largest_radius > 0 && has_stepped()) look_for_contacts(count, first);
      first += in_.tile_size * lane_count;
      if (first >= source_count_) return;
      __syncthreads();
      fill_tile(first, now);
      __syncthreads();
    }
  }

  __device__ void add_up_parts() {
    const int rank = progress_.round * warps + warp();
    if (rank >= scratch_.own_due) return;
    const PullSum<Real>* parts = parts_of(blockIdx.x * warps + warp());
    PullSum<double> sum{};
#pragma unroll
    for (unsigned first = 0; first < most_blocks; first += warp_size) {
      if (first + lane() < gridDim.x) sum += PullSum<Real>(parts[first + lane()]);
    }
    sum.add_up_team<warp_size>();
    if (lane() > 0) return;
    in_.pulls[first_posted_by(blockIdx.x) + rank] = scratch_.pulls[warp()] = sum;
  }

  __device__ bool correct_own(ParticleLanes& own, int k, double now, int last_round) {
    const int rank = own.rank[k];
    const PullSum<double>& sum = rank / warps == last_round
                                     ? scratch_.pulls[rank % warps]
                                     : in_.pulls[first_posted_by(blockIdx.x) + rank];
    const AccelerationJerk pull = in_.request.units.restored(sum.pull());
    return rules_.fields.is_empty() ? correct<false>(rules_, own, k, pull, now)
                                    : correct_in_fields(rules_, own, k, pull, now);
  }

  // Each thread has the count of the block that it watches. Returns whether more rounds must
  // follow.
  __device__ bool list_targets(int due_count) {
    const int left = due_count - progress_.round * warps;
    if (left > 0) {
      const int place = atomicAdd(&scratch_.target_count, min(left, warps));
      for (int k = 0; k < min(left, warps); ++k) {
        scratch_.targets[place + k] = watched() * warps + k;
        cuda::prefetch_to_l1(&posted(watched() * warps + k).velocity);
      }
      cuda::prefetch_to_l1(&posted(watched() * warps));
    }
    if (watched() == blockIdx.x) scratch_.own_due = due_count;
    return __syncthreads_or(left > warps) != 0;
  }

  // Returns whether the launch goes on. Every thread of the grid decides alike.
  __device__ bool step() {
    while (awaits_notice_) {
      notice_ = bits_as<Notice>(notice_of(watched()).load(::cuda::memory_order_acquire));
      awaits_notice_ = notice_.step != steps_;
    }
    const int zeros = least_in_block(notice_.zeros);
    if (zeros == call_for_host) return false;
    const auto now = static_cast<double>(next_tick(zeros));
    if (has_stepped() && now >= in_.request.limit) return false;
    awaits_notice_ = notice_.zeros == zeros;

    const bool keeps_tile = source_count_ <= in_.tile_size * lane_count;
    for (bool has_more = true, has_tile = false; has_more; has_tile = keeps_tile) {
      if (is_out_of_time_) return progress_.is_paused = true, false;
      if (!has_tile) fill_tile(0, now);
      has_more = list_targets(awaits_notice_ ? notice_.count : 0);
      pull_with_own(now);
      if (blockIdx.x == 0 && threadIdx.x == threads - 1 && cuda::nanoseconds() >= deadline_)
        atomicMin(&in_.signals->stop_flags.out_of_time, rounds_);
      grid_.sync();

      const StopFlags stop_flags = in_.signals->stop_flags;
      add_up_parts();
      if (stop_flags.contact <= rounds_) return false;
      is_out_of_time_ = stop_flags.out_of_time <= rounds_;
      ++rounds_;
      ++progress_.round;
      if (threadIdx.x == 0) scratch_.target_count = 0;
      __syncthreads();
    }

    progress_.now = next_tick(zeros);
    ++steps_;
    const int last_round = std::exchange(progress_.round, 0) - 1;
    if (scratch_.own_due == 0) return true;
    progress_.body_steps += scratch_.own_due;
    int soonest = never;
    for_each_own([&](ParticleLanes& own, int k) {
      const bool needs_host = own.due[k] == now && correct_own(own, k, now, last_round);
      soonest = min(soonest, needs_host ? call_for_host : zeros_of(own.due[k]));
    });
    post(soonest);
    return true;
  }

  const Arguments<Real>& in_;
  const StepRules& rules_;
  Scratch& scratch_;
  Packed* const tile_;
  ParticleLanes* const stored_;
  ParticleLanes* const own_;
  const int size_;
  const int source_count_;
  Progress progress_;
  int steps_ = 0;  // these two in this launch
  unsigned rounds_ = 0;
  Notice notice_{0, never, 0};
  bool awaits_notice_ = watched() < gridDim.x;
  bool is_out_of_time_ = false;
  const std::uint64_t deadline_ = cuda::nanoseconds() + in_.nanoseconds;
  const cooperative_groups::grid_group grid_ = cooperative_groups::this_grid();
};

template <class Real>
__global__ void __launch_bounds__(threads, 1)
    take_block_steps(const __grid_constant__ Arguments<Real> arguments) {
  __shared__ Scratch scratch;
  extern __shared__ __align__(alignof(ParticleLanes)) std::byte tile_and_particles[];
  Slice<Real>(arguments, scratch, tile_and_particles).run();
}

}  // namespace laplace::gravity::loop
