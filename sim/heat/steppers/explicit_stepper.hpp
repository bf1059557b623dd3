// Forward Euler on any backend: by a kernel for a uniform 2D grid, or else by one for any medium.
#pragma once

#include <string>

#include "sim/heat/problem/walls.hpp"
#include "sim/heat/steppers/backend_field.hpp"

namespace laplace::heat {

template <class Backend, class Real>
class ExplicitStepper final : public BackendField<Backend, Real> {
  using Base = BackendField<Backend, Real>;
  using Base::backend_, Base::current_, Base::grid_, Base::medium, Base::settings_;

 public:
  explicit ExplicitStepper(const StepperSetup& setup)
      : Base(setup),
        stopwatch_(backend_.make_stopwatch()),
        kernel_(setup.kernel),
        launch_medium_(kernel_.make_launcher ? kernel_.make_launcher(settings_, backend_.launch())
                                             : kernel_.launch_medium),
        is_uniform_2d_(setup.is_uniform_2d && !kernel_.make_launcher),
        next_(this->grid_size()) {
    if (!is_uniform_2d_) medium(setup.time);
    for (int wall = 0; is_uniform_2d_ && wall < std::ssize(ghosts_); ++wall) upload_wall(wall);
    if (kernel_.features != Features::constant_medium || !settings_.has_only_a_moving_source())
      return;
    moving_source_ = compile_moving_source_pass<Real>(settings_, backend_.launch());
    launch_medium_ = kernel_table().find("direct").launch_medium;
  }

  std::optional<int> best_stride() const override {
    return moving_source_.queue ? std::optional(moving_source_.best_steps) : std::nullopt;
  }

  double advance(std::int64_t steps, const Timeline& times) override {
    stopwatch_->start();
    queue_steps(steps, times);
    return stopwatch_->stop();
  }

  Powers powers(double time) override { return medium(time).powers(current_.data(), time); }

  Audit audit(const Timeline& times) override {
    auto& whole = medium(times.after(0));
    const Powers powers = whole.powers(current_.data(), times.after(0));
    launch_pass(1, times);
    return {powers, whole.stored(current_.data()).net.value(),
            this->imbalance(current_.data(), next_.data(), times.dt * powers.net(),
                            times.dt * powers.gross)};
  }

  RoundingLoss rounding_loss(const Timeline& times) override {
    const auto cells = static_cast<double>(grid_.count());
    // The layers beside a cut lack their neighbours.
    const int rim = settings_.cut ? 1 : 0;
    const auto sums = [&]<class Term>(const Term& term) {
      return sums_over_tiles(backend_, grid_,
                             InLayers<Term>{term, grid_.last_axis(), {rim, grid_.layers() - rim}});
    };
    RoundingLoss mean;
    for (const RoundingLoss& tile : is_uniform_2d_
                                        ? sums(UniformRoundingLoss<Real>{uniform_sweep(times.dt)})
                                        : sums(MediumRoundingLoss<Real>{medium_sweep(times)})) {
      mean = mean + RoundingLoss{std::abs(tile.wanted) / cells, std::abs(tile.lost) / cells};
    }
    return mean;
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, const Timeline& times) override {
    // The walls must really be evaluated, and not only captured.
    if (!is_uniform_2d_) medium_sweep(times);
    int taken = 0;
    auto facts = backend_.inspect([&] { taken = launch_pass(steps, times); });
    if (facts) facts->batch = taken;
    return facts;
  }

  // The rest is for a SlabStepper, which joins several of these, and for OpenCL's stepper.
  void queue_steps(std::int64_t steps, const Timeline& times) {
    for (std::int64_t done = 0; done < steps;) {
      done += launch_pass(steps - done, times.skipping(done));
      if (kernel_.grids == Grids::two) std::swap(current_, next_);
    }
  }

  // On the device, in the field that the queued steps will leave.
  Real* layer(int index) { return current_.data() + index * grid_.stride(grid_.last_axis()); }

  // Follows the queued steps, and is complete on return.
  void copy(Real* to, const Real* from, std::size_t count) { backend_.copy(to, from, count); }

  Flows flows(double time) { return medium(time).flows(current_.data(), time); }
  Flow flow_inward(int wall, int depth, double time) {
    return medium(time).inward(current_.data(), wall, depth, time);
  }

  Medium<Real> medium_at(double time) { return medium(time).at(time); }

  MediumSweep<Real> medium_sweep(const Timeline& times) {
    return {medium_at(times.after(0)), current_.data(), next_.data(), static_cast<Real>(times.dt)};
  }

  Sweep<Real> uniform_sweep(double dt) {
    const auto rate = [&](const Axis& axis) {
      return static_cast<Real>(settings_.diffusivity() * dt / (axis.spacing() * axis.spacing()));
    };
    return {.in = current_.data(),
            .out = (kernel_.grids == Grids::two ? next_ : current_).data(),
            .nx = grid_.cells[0],
            .ny = grid_.cells[1],
            .pitch = grid_.pitch,
            .rows = {0, grid_.cells[1]},
            .rate = {rate(settings_.axes[0]), rate(settings_.axes[1])},
            .wraps_x = grid_.wraps[0],
            .wraps_y = grid_.wraps[1],
            .left = ghosts_[0],
            .right = ghosts_[1],
            .bottom = ghosts_[2],
            .top = ghosts_[3]};
  }

 private:
  using Buffer = typename Backend::template Buffer<Real>;

  int launch_pass(std::int64_t steps, const Timeline& times) {
    constexpr int longest_pass = 144;
    const auto most = static_cast<int>(std::min<std::int64_t>(steps, longest_pass));
    if (moving_source_.queue) {
      // The walls do not change, and the pass works out the source by itself.
      return moving_source_.queue(
          {medium(0).view(), current_.data(), next_.data(), static_cast<Real>(times.dt)}, most,
          times);
    }
    return is_uniform_2d_ ? kernel_.launch(uniform_sweep(times.dt), most, backend_.launch())
                          : launch_medium_(medium_sweep(times), most, backend_.launch());
  }

  void upload_wall(int wall) {
    const GhostRule rule = ghost_rule(settings_, wall);
    const int count = static_cast<int>(rule.offsets.size());
    std::vector<Real> offsets(count + 2 * wall_margin);
    for (int k = 0; k < static_cast<int>(offsets.size()); ++k) {
      offsets[k] = static_cast<Real>(rule.offsets[wrap(k - wall_margin, count)]);
      if (!std::isfinite(offsets[k])) {
        throw InputError("heat.walls." + std::string(wall_names.at(wall)) +
                         " is too large for single precision: use --precision double");
      }
    }
    wall_offsets_.at(wall) = upload(backend_, offsets);
    ghosts_.at(wall) = {static_cast<Real>(rule.gain), wall_offsets_.at(wall).data() + wall_margin};
  }

  std::unique_ptr<Stopwatch> stopwatch_;
  const Kernel& kernel_;
  std::function<LaunchMediumSweep> launch_medium_;
  MovingSourcePass<Real> moving_source_;
  bool is_uniform_2d_;
  Buffer next_;
  std::array<Buffer, 4> wall_offsets_;
  std::array<Ghosts<Real>, 4> ghosts_{};
};

}  // namespace laplace::heat
