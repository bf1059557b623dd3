// The memory and the launches of gpu_steps.cuh.
#include "sim/device/cuda/backend.cuh"
#include "sim/gravity/fields/backend_fields.hpp"
#include "sim/gravity/hermite/gpu_steps.cuh"

namespace laplace::gravity {
namespace loop {

template <class Real>
class Launcher final : public GpuSteps {
 public:
  Launcher(int particles, const ExternalFields& fields, const Placement& placement, Pacing pacing)
      : backend_(placement),
        pacing_(std::move(pacing)),
        fields_(backend_, fields),
        size_(divide_up(particles, lane_count)),
        blocks_(std::min({placement.device.multiprocessors, most_blocks, divide_up(size_, 4)})),
        share_(divide_up(size_, blocks_)),
        tile_size_(std::min<int>(share_, std::size_t{48} * 1024 / tile_bytes(1))),
        fits_in_shared_(sizeof(Scratch) + alignof(ParticleLanes) + shared_bytes(true) <=
                        shared_limit(placement.device)),
        mirror_(size_),
        is_changed_(room()),
        progress_(blocks_),
        particles_(room()),
        posted_(room() * lane_count),
        pulls_(room() * lane_count),
        parts_(std::size_t{2} * blocks_ * warps * blocks_),
        signals_(1) {
    std::fill_n(is_changed_.data(), room(), false);
    // All that there is, since the setting is shared with other runs in this process.
    cuda::allow_shared_bytes(take_block_steps<Real>, shared_limit(placement.device) -
                                                         sizeof(Scratch) - alignof(ParticleLanes));
  }

  std::span<ParticleLanes> particles() override {
    return {mirror_.data(), static_cast<std::size_t>(size_)};
  }
  void mark_changed(int block) override {
    is_changed_.data()[block % blocks_ * share_ + block / blocks_] = true;
  }

  GpuStepsResult run(const GpuStepsRequest& request) override {
    Arguments<Real> arguments{
        .request = request,
        .start = {.now = static_cast<std::int64_t>(request.first) - 1},
        .nanoseconds = static_cast<std::uint64_t>(1e9 * std::min(pacing_.slice_seconds, 1.0)),
        .size = size_,
        .share = share_,
        .tile_size = tile_size_,
        .fits_in_shared = fits_in_shared_,
        .mirror = mirror_.data(),
        .is_changed = is_changed_.data(),
        .progress = progress_.data(),
        .particles = particles_.data(),
        .posted = posted_.data(),
        .pulls = pulls_.data(),
        .parts = parts_.data(),
        .signals = signals_.data()};
    arguments.request.rules.fields = fields_.all();
    GpuStepsResult result;
    do {
      launch(arguments);
      for (int k = 0; k < blocks_; ++k) result.body_steps += progress_.data()[k].body_steps;
      arguments.start = progress_.data()[0];
      arguments.start.body_steps = 0;
      if (pacing_.between_slices) pacing_.between_slices();
    } while (arguments.start.is_paused);
    std::fill_n(is_changed_.data(), room(), false);
    result.now = static_cast<double>(arguments.start.now);
    return result;
  }

 private:
  static std::size_t shared_limit(const Device& gpu) {
    int bytes = 0;
    cuda::check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, gpu.index),
                "asking for the size of shared memory");
    return bytes;
  }
  static std::size_t tile_bytes(int size) {
    return sizeof(PackedParticle<Real>) * lane_count * size;
  }
  std::size_t shared_bytes(bool with_particles) const {
    return tile_bytes(tile_size_) + (with_particles ? sizeof(ParticleLanes) * share_ : 0);
  }
  std::size_t room() const { return static_cast<std::size_t>(blocks_) * share_; }

  void launch(Arguments<Real>& arguments) {
    cudaStream_t stream = backend_.launch().stream;
    cuda::check(cudaMemsetAsync(signals_.data(), 0xff, sizeof(Signals), stream), "clearing memory");
    void* pointer = &arguments;
    cuda::check(cudaLaunchCooperativeKernel(take_block_steps<Real>, blocks_, threads, &pointer,
                                            shared_bytes(fits_in_shared_), stream),
                "launching the block steps");
    cuda::check(cudaStreamSynchronize(stream), "taking block steps");
  }

  cuda::Backend backend_;
  Pacing pacing_;
  BackendFields<cuda::Backend> fields_;
  int size_;
  int blocks_;
  int share_;
  int tile_size_;
  bool fits_in_shared_;
  cuda::PinnedBuffer<ParticleLanes> mirror_;
  cuda::PinnedBuffer<bool> is_changed_;
  cuda::PinnedBuffer<Progress> progress_;
  cuda::Buffer<ParticleLanes> particles_;
  cuda::Buffer<PackedParticle<Real>> posted_;
  cuda::Buffer<PullSum<double>> pulls_;
  cuda::Buffer<PullSum<Real>> parts_;
  cuda::Buffer<Signals> signals_;
};

}  // namespace loop

std::unique_ptr<GpuSteps> make_gpu_steps(int particles, const ExternalFields& fields,
                                         const Placement& placement, const Pacing& pacing) {
  if (placement.precision == Precision::float32)
    return std::make_unique<loop::Launcher<float>>(particles, fields, placement, pacing);
  return std::make_unique<loop::Launcher<double>>(particles, fields, placement, pacing);
}

}  // namespace laplace::gravity
