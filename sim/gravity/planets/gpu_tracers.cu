// One thread a tracer. Tracers::step_block is the same step on the CPU.
#include "sim/device/cuda/backend.cuh"
#include "sim/gravity/kepler_solver.hpp"
#include "sim/gravity/planets/gpu_tracers.hpp"

namespace laplace::gravity {
namespace tracers {

constexpr int threads = 128;

// A block on its way between the GPU and the host.
struct Parcel {
  TracerLanes block;
  int place;
};

__device__ void copy_lane(TracerLanes& to, const TracerLanes& from, int lane) {
  to.motion.set(lane, from.motion.get(lane));
  to.pull.set(lane, from.pull.get(lane));
  to.mapped_dt[lane] = from.mapped_dt[lane];
  to.radius[lane] = from.radius[lane];
}

__global__ void __launch_bounds__(threads)
    step_tracers(TracerLanes* blocks, int count, TracerStep step, const PlanetInStep* planets,
                 int planet_count, Parcel* parcels, int* parcel_count) {
  const int i = blockIdx.x * threads + threadIdx.x;
  const int place = i / lane_count;
  const int lane = i % lane_count;
  if (place * lane_count >= count) return;
  TracerLanes& block = blocks[place];
  const double dt = step.dt;

  Motion motion = block.motion.get(lane);
  bool needs_host = block.mapped_dt[lane] != dt ||
                    may_hit_star(motion, step.star.gm, step.star.radius + block.radius[lane], dt);
  for (int j = 0; j < planet_count; ++j) needs_host |= planets[j].clearance(motion, dt) < 0;

  motion.velocity = motion.velocity + dt / 2 * block.pull.get(lane);
  motion = drift_as_lane(motion, step.star.gm, dt);
  Vec3 pull;
  if (step.relativistic_length > 0)
    pull = step.star.gm * relativistic_pull(motion.position, step.relativistic_length);
  for (int j = 0; j < planet_count; ++j) {
    const PlanetInStep& planet = planets[j];
    pull = pull + (newtonian_pull(planet.end - motion.position, planet.gm) - planet.pull_on_star);
  }
  motion.velocity = motion.velocity + dt / 2 * pull;
  needs_host |=
      !(dot(motion.position, motion.position) < step.watched_radius * step.watched_radius);

  const unsigned neighbours = 0xFFU << (threadIdx.x % warp_size - lane);
  if (!__any_sync(neighbours, needs_host && i < count)) {
    block.motion.set(lane, motion);
    block.pull.set(lane, pull);
    return;
  }
  Parcel& parcel =
      parcels[__shfl_sync(neighbours, lane == 0 ? atomicAdd(parcel_count, 1) : 0, 0, lane_count)];
  copy_lane(parcel.block, block, lane);
  if (lane == 0) parcel.place = place;
}

struct Unpack {
  const Parcel* parcels;
  TracerLanes* blocks;

  __device__ void operator()(std::int64_t i) const {
    const Parcel& parcel = parcels[i / lane_count];
    copy_lane(blocks[parcel.place], parcel.block, static_cast<int>(i % lane_count));
  }
};

class Stepper final : public GpuTracers {
 public:
  Stepper(std::span<const TracerLanes> blocks, int count, int planets, const Placement& placement)
      : backend_(placement),
        count_(count),
        blocks_(blocks.size()),
        planets_(planets + 1),
        parcels_(blocks.size()),
        parcel_count_(1) {
    backend_.copy(blocks_.data(), blocks.data(), blocks.size());
  }

  std::vector<int> step(const TracerStep& step, std::span<const PlanetInStep> planets,
                        std::span<TracerLanes> blocks) override {
    cudaStream_t stream = backend_.launch().stream;
    cuda::check(cudaMemcpyAsync(planets_.data(), planets.data(), planets.size_bytes(),
                                cudaMemcpyHostToDevice, stream),
                "copying the planets");
    parcel_count_.clear(stream);
    step_tracers<<<divide_up(count_, threads), threads, 0, stream>>>(
        blocks_.data(), count_, step, planets_.data(), static_cast<int>(planets.size()),
        parcels_.data(), parcel_count_.data());
    cuda::check_launch("the tracers' step");
    backend_.copy(found_.data(), parcel_count_.data(), 1);
    on_host_.resize(*found_.data());
    if (on_host_.empty()) return {};
    backend_.copy(on_host_.data(), parcels_.data(), on_host_.size());
    std::vector<int> places;
    for (const Parcel& parcel : on_host_) blocks[places.emplace_back(parcel.place)] = parcel.block;
    std::ranges::sort(places);
    return places;
  }

  void write(std::span<const TracerLanes> blocks, std::span<const int> places) override {
    if (places.empty()) return;
    on_host_.clear();
    for (const int place : places) on_host_.push_back({blocks[place], place});
    backend_.copy(parcels_.data(), on_host_.data(), on_host_.size());
    backend_.for_each(std::ssize(places) * lane_count, Unpack{parcels_.data(), blocks_.data()});
  }

  void read(std::span<TracerLanes> blocks) override {
    backend_.copy(blocks.data(), blocks_.data(), blocks.size());
  }

 private:
  cuda::Backend backend_;
  int count_;
  cuda::Buffer<TracerLanes> blocks_;
  cuda::Buffer<PlanetInStep> planets_;
  cuda::Buffer<Parcel> parcels_;
  cuda::Buffer<int> parcel_count_;
  cuda::PinnedBuffer<int> found_{1};
  std::vector<Parcel> on_host_;
};

}  // namespace tracers

std::unique_ptr<GpuTracers> make_gpu_tracers(std::span<const TracerLanes> blocks, int count,
                                             int planets, const Placement& placement) {
  return std::make_unique<tracers::Stepper>(blocks, count, planets, placement);
}

}  // namespace laplace::gravity
