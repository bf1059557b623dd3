// Many leapfrog steps in one cooperative launch. For a small system, launching
// a step's five kernels takes longer than their work. Here two barriers across
// the whole grid take their place: one after the bodies have moved, and one
// after the pairs have been summed.
#pragma once

#include <cooperative_groups.h>

#include "sim/gravity/body_loops.hpp"
#include "sim/gravity/pass.hpp"

namespace laplace::gravity {

// What FindCentre finds, by one warp: a lane holds each member of the sample.
class WarpMedian {
 public:
  static_assert(FindCentre::largest_sample <= warp_size);

  __device__ explicit WarpMedian(const BodyArrays& bodies)
      : size_(FindCentre{.count = bodies.count}.sample_size()),
        member_(bodies.position +
                min(lane(), size_ - 1) * (bodies.count / size_)) {}

  __device__ Vec3 find() {
    const Vec3 own = *member_;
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
  const Vec3* member_;
  int last_[3] = {};
};

// The block packs `held` bodies a thread from each of `firsts` into `points`,
// and then calls sum_pairs(). When all blocks have, total_of(i) is body i's
// sum.
template <int held, class Real, class SumPairs, class TotalOf>
__device__ void loop_over_steps(const LeapfrogSteps& steps,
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
    for (int i = thread; i < bodies.count; i += threads) {
      // These are asked for first, so that the waits for memory overlap.
      const Vec3 position = bodies.position[i];
      const Vec3 velocity = bodies.velocity[i];
      const ForceSum<double> sum =
          step == steps.numbers.begin ? steps.sums[i] : total_of(i);
      mover.move(i, position, velocity,
                 bodies.scaling.restore(sum).acceleration);
    }
    closing_kick = {steps.dt / 2, step};
    grid.sync();

    Vec3 positions[2 * held];
    double masses[2 * held];
#pragma unroll
    for (int k = 0; k < 2 * held; ++k) {
      positions[k] = bodies.position[min(body(k), bodies.count - 1)];
      masses[k] = bodies.mass[min(body(k), bodies.count - 1)];
    }
    const Vec3 centre = std::is_same_v<Real, float> ? median.find() : Vec3{};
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
  for (int i = thread; i < bodies.count; i += threads)
    steps.sums[i] = total_of(i);
}

}  // namespace laplace::gravity
