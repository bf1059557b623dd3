// Many leapfrog steps in one cooperative launch. For a small system, launching
// a step's five kernels takes longer than their work. Here one barrier across
// the whole grid takes their place, after the pairs have been summed.
#pragma once

#include <cooperative_groups.h>
#include <cuda/atomic>

#include "sim/gravity/body_loops.hpp"
#include "sim/gravity/pass.hpp"

namespace laplace::gravity {

// Hands each step's positions to the blocks that need them. A reader waits
// until a number is no longer blank, which takes half as long as a barrier.
// Two sets take turns, and each is blanked while the other is in use.
struct Mailboxes {
  // A NaN that no arithmetic gives. All bytes must be so at the first launch.
  static constexpr long long blank = -1;
  long long* numbers;  // [set][axis][body]
  int bodies;

  __device__ void post(int set, int i, Vec3 position) const {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis) {
      box(set, axis, i).store(__double_as_longlong(position[axis]), relaxed);
    }
  }

  __device__ void clear(int set, int i) const {
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
      box(set, axis, i).store(blank, relaxed);
  }

  template <int count>
  __device__ void collect(int set, const int (&of)[count],
                          Vec3 (&positions)[count]) const {
    for (bool is_missing = true; is_missing;) {
      is_missing = false;
#pragma unroll
      for (int k = 0; k < count; ++k) {
        const auto read = [&](int axis) {
          const long long bits = box(set, axis, of[k]).load(relaxed);
          is_missing |= bits == blank;
          return __longlong_as_double(bits);
        };
        positions[k] = {read(0), read(1), read(2)};
      }
    }
  }

 private:
  static constexpr auto relaxed = ::cuda::memory_order_relaxed;
  using Box = ::cuda::atomic_ref<long long, ::cuda::thread_scope_device>;

  __device__ Box box(int set, int axis, int i) const {
    return Box(numbers[(3 * set + axis) * bodies + i]);
  }
};

// What FindCentre finds, by one warp: a lane holds each member of the sample.
class WarpMedian {
 public:
  static_assert(FindCentre::largest_sample <= warp_size);

  __device__ explicit WarpMedian(const BodyArrays& bodies)
      : size_(FindCentre{.count = bodies.count}.sample_size()) {}

  __device__ int member(int bodies) const {
    return min(lane(), size_ - 1) * (bodies / size_);
  }

  __device__ Vec3 find(Vec3 own) {
    return {select(own.x, last_[0]), select(own.y, last_[1]),
            select(own.z, last_[2])};
  }

 private:
  static __device__ int lane() { return threadIdx.x % warp_size; }

  // Quickselect. The last step's median is nearly always this one's too.
  __device__ double select(double own, int& pivot) const {
    const unsigned sample = (1U << size_) - 1;
    for (unsigned left = sample;; pivot = __ffs(left) - 1) {
      const double value = __shfl_sync(~0U, own, pivot);
      const unsigned before =
          sample &
          __ballot_sync(~0U, own < value || (own == value && lane() < pivot));
      const int rank = __popc(before);
      left &= (rank < size_ / 2 ? ~before : before) & ~(1U << pivot);
      if (rank == size_ / 2 || left == 0) return value;
    }
  }

  int size_;
  int last_[3] = {};
};

// The block packs `held` bodies a thread from each of `firsts` into `points`,
// and then calls sum_pairs(). When all blocks have, total_of(i) is body i's
// sum.
template <int held, class Real, class SumPairs, class TotalOf>
__device__ void loop_over_steps(const LeapfrogSteps& steps,
                                const Mailboxes& mail,
                                std::array<int, 2> firsts, Point<Real>* points,
                                const SumPairs& sum_pairs,
                                const TotalOf& total_of) {
  const auto grid = cooperative_groups::this_grid();
  const BodyArrays& bodies = steps.bodies;
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int threads = gridDim.x * blockDim.x;
  const auto body = [&](int k) {
    return firsts[k / held] + k % held * int(blockDim.x) + int(threadIdx.x);
  };
  WarpMedian median(bodies);
  Move closing_kick = steps.closing_kick;

  for (auto step = steps.numbers.begin; step < steps.numbers.end; ++step) {
    const MoveBody mover{bodies,
                         {closing_kick, {steps.dt / 2, step}, {steps.dt, step}},
                         steps.first_broken_step};
    const int set = int(step & 1);
    for (int i = thread; i < bodies.count; i += threads) {
      // These are asked for first, so that the waits for memory overlap.
      const Vec3 position = bodies.position[i];
      const Vec3 velocity = bodies.velocity[i];
      const ForceSum<double> sum =
          step == steps.numbers.begin ? steps.sums[i] : total_of(i);
      mail.post(set, i,
                mover.move(i, position, velocity,
                           bodies.scaling.restore(sum).acceleration));
      mail.clear(1 - set, i);
    }
    closing_kick = {steps.dt / 2, step};

    // Once its bodies have moved, their last sums are free to be replaced.
    int needed[2 * held + 1];
    Vec3 positions[2 * held + 1];
    double masses[2 * held];
#pragma unroll
    for (int k = 0; k < 2 * held; ++k) {
      needed[k] = min(body(k), bodies.count - 1);
      masses[k] = bodies.mass[needed[k]];
    }
    needed[2 * held] = median.member(bodies.count);
    // Where so many would wait at the mailboxes, a barrier is quicker.
    if (held > 1) grid.sync();
    mail.collect(set, needed, positions);
    __syncwarp();
    const Vec3 centre =
        std::is_same_v<Real, float> ? median.find(positions[2 * held]) : Vec3{};
#pragma unroll
    for (int k = 0; k < 2 * held; ++k) {
      points[k * blockDim.x + threadIdx.x] =
          body(k) < bodies.count
              ? pack_point<Real>(bodies.scaling, positions[k] - centre,
                                 masses[k])
              : Points<Real>::padding();
    }
    __syncthreads();  // Both tiles are whole before they meet.
    sum_pairs();
    grid.sync();
  }
  for (int i = thread; i < bodies.count; i += threads) {
    steps.sums[i] = total_of(i);
    mail.clear(int((steps.numbers.end - 1) & 1), i);
  }
}

}  // namespace laplace::gravity
