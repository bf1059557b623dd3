// One sum of accelerations and jerks on a GPU, for particles that the host holds.
#include "sim/device/backend.hpp"
#include "sim/device/cuda/backend.cuh"
#include "sim/gravity/hermite/gpu_pulls.cuh"

namespace laplace::gravity {
namespace jerks {

constexpr int threads = 256;
constexpr int team = 8;
template <class Real>
constexpr int targets_a_team = sizeof(Real) == sizeof(float) ? 4 : 2;
template <class Real>
constexpr int targets_a_block = threads / team * targets_a_team<Real>;
// Short enough for a sum in floats to keep its digits.
template <class Real>
constexpr int tile_size = 3072 / sizeof(Real);

template <class Real>
struct PackSource {
  const MotionLanes<Vec3>* motions;
  const NumberLanes* masses;
  JerkUnits units;
  PackedParticle<Real>* sources;

  __device__ void operator()(std::int64_t i) const {
    const auto lane = static_cast<int>(i % lane_count);
    sources[i] = PackedParticle<Real>::of(motions[i / lane_count].get(lane),
                                          masses[i / lane_count][lane], units);
  }
};

template <class Real>
__global__ void __launch_bounds__(threads, 2)
    sum(const PackedParticle<Real>* sources, int source_count, const Motion* motions,
        AccelerationJerk* pulls, int count, JerkUnits units) {
  __shared__ PackedParticle<Real> tile[tile_size<Real>];
  constexpr int held = targets_a_team<Real>;
  const int first = (blockIdx.x * threads + threadIdx.x) / team * held;
  PackedParticle<Real> targets[held];
#pragma unroll
  for (int k = 0; k < held; ++k)
    targets[k] = PackedParticle<Real>::of(motions[min(first + k, count - 1)], 0, units);

  PullSum<double> total{};
  for (int start = 0; start < source_count; start += tile_size<Real>) {
    const int size = min(tile_size<Real>, source_count - start);
    for (int j = threadIdx.x; j < size; j += threads) tile[j] = sources[start + j];
    __syncthreads();
    total += sum_in_team<team>(targets, tile, size, static_cast<Real>(units.least_square));
    __syncthreads();
  }
  const int lane = threadIdx.x % team;
  if (lane < held && first + lane < count) pulls[first + lane] = units.restored(total.pull());
}

template <class Real>
double run(const JerkTask& task, const JerkUnits& units, const Placement& placement,
           const Pacing& pacing) {
  const cuda::Backend backend(placement);
  const auto motions = upload(backend, task.sources);
  const auto masses = upload(backend, task.masses.first(task.sources.size()));
  const auto targets = upload(backend, task.targets);
  const cuda::Buffer<PackedParticle<Real>> sources(task.sources.size() * lane_count);
  const cuda::Buffer<AccelerationJerk> pulls(targets.size());
  // A unit of the pacer's fills the GPU.
  const std::int64_t wave = 2 * placement.device.multiprocessors * targets_a_block<Real>;
  const std::int64_t count = std::ssize(task.targets);
  Pacer pacer(backend.make_stopwatch(), pacing);
  const double seconds = pacer.time([&] {
    backend.for_each(sources.size(),
                     PackSource<Real>{motions.data(), masses.data(), units, sources.data()});
    pacer.in_slices(divide_up(count, wave), [&](LongRange waves) {
      const std::int64_t first = waves.begin * wave;
      const auto size = static_cast<int>(std::min(waves.end * wave, count) - first);
      sum<<<divide_up(size, targets_a_block<Real>), threads, 0, backend.launch().stream>>>(
          sources.data(), static_cast<int>(sources.size()), targets.data() + first,
          pulls.data() + first, size, units);
      cuda::check_launch("the sum of jerks");
    });
  });
  backend.copy(task.pulls.data(), pulls.data(), pulls.size());
  return seconds;
}

}  // namespace jerks

double sum_jerks_on_gpu(const JerkTask& task, const JerkUnits& units, const Placement& placement,
                        const Pacing& pacing) {
  const auto run =
      placement.precision == Precision::float32 ? jerks::run<float> : jerks::run<double>;
  return run(task, units, placement, pacing);
}

}  // namespace laplace::gravity
