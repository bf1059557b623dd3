// The Stepper for any backend. stepper.cpp compiles it for the host, and cuda_stepper.cu for a
// card.
#pragma once

#include <array>
#include <numeric>
#include <string>

#include "sim/core/error.hpp"
#include "sim/core/pacer.hpp"
#include "sim/heat/cell_loops.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/paint_loop.hpp"
#include "sim/heat/stepper.hpp"
#include "sim/heat/walls.hpp"

namespace laplace::heat {

struct StepperSetup {
  const Field& field;
  const Settings& settings;
  const Placement& placement;
  const Kernel& kernel;
};

template <class Backend, class Real>
class BackendStepper final : public Stepper {
 public:
  explicit BackendStepper(const StepperSetup& setup)
      : backend_(setup.placement),
        stopwatch_(backend_.make_stopwatch()),
        settings_(setup.settings),
        kernel_(setup.kernel),
        pitch_(round_up(settings_.nx(), row_alignment)),
        current_(pitch_ * settings_.ny()),
        next_(pitch_ * settings_.ny()) {
    backend_.copy_rows(current_.data(), pitch_,
                       std::get<std::vector<Real>>(setup.field.values).data(), settings_.nx(),
                       settings_.nx(), settings_.ny());
    for (std::size_t wall = 0; wall < ghosts_.size(); ++wall) upload_wall(wall);
  }

  double advance(std::int64_t steps, double dt) override {
    stopwatch_->start();
    while (steps > 0) {
      steps -= launch_pass(steps, dt);
      if (kernel_.grids == Grids::two) std::swap(current_, next_);
    }
    return stopwatch_->stop();
  }

  Summary summary() override {
    const std::vector<Summary> tiles = over_tiles(SummariseCell{}, 0);
    return std::accumulate(tiles.begin(), tiles.end(), Summary{});
  }

  RoundingLoss rounding_loss(double dt) override {
    const auto cells = static_cast<double>(settings_.cell_count());
    RoundingLoss mean;
    for (const RoundingLoss& tile : over_tiles(MeasureRoundingLoss{}, dt)) {
      mean = mean + RoundingLoss{std::abs(tile.wanted) / cells, std::abs(tile.lost) / cells};
    }
    return mean;
  }

  Field field() override {
    Field result(settings_.nx(), settings_.ny(), backend_.launch().precision);
    backend_.copy_rows(std::get<std::vector<Real>>(result.values).data(), result.nx,
                       current_.data(), pitch_, result.nx, result.ny);
    return result;
  }

  void draw(Frame& frame) override {
    constexpr int largest_texture = 2048;
    // A whole number of cells to a texel, since uneven counts would show as stripes.
    const auto texels = [](int cells) { return cells / divide_up(cells, largest_texture); };
    const Summary range = summary();
    const GridLayout layout{texels(settings_.nx()),
                            texels(settings_.ny()),
                            settings_.axes[0].size / settings_.axes[1].size,
                            range.min,
                            range.max,
                            settings_.nx(),
                            settings_.ny()};
    frame.layout = layout;
    backend_.fill_frame(frame, std::int64_t{layout.width} * layout.height,
                        DrawTexel<Real>{sweep(0), layout});
  }

  void paint(const Stroke& stroke) override {
    const PaintCell<Real> loop(stroke, settings_, current_.data(), pitch_);
    if (loop.cells() > 0) backend_.for_each(loop.cells(), loop);
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, double dt) override {
    int taken = 0;
    auto facts = backend_.inspect([&] { taken = launch_pass(steps, dt); });
    if (facts) facts->batch = taken;
    return facts;
  }

 private:
  using Buffer = typename Backend::template Buffer<Real>;

  int launch_pass(std::int64_t steps, double dt) {
    const auto most = static_cast<int>(std::min<std::int64_t>(steps, whole_passes));
    return kernel_.launch(sweep(dt), most, backend_.launch());
  }

  void upload_wall(std::size_t wall) {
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
    Buffer& buffer = wall_offsets_.at(wall) = Buffer(offsets.size());
    backend_.copy(buffer.data(), offsets.data(), offsets.size());
    ghosts_.at(wall) = {static_cast<Real>(rule.gain), buffer.data() + wall_margin};
  }

  Sweep<Real> sweep(double dt) {
    const auto rate = [&](const Axis& axis) {
      return static_cast<Real>(settings_.diffusivity() * dt / (axis.spacing() * axis.spacing()));
    };
    return {.in = current_.data(),
            .out = (kernel_.grids == Grids::two ? next_ : current_).data(),
            .nx = settings_.nx(),
            .ny = settings_.ny(),
            .pitch = pitch_,
            .rows = {0, settings_.ny()},
            .rate = {rate(settings_.axes[0]), rate(settings_.axes[1])},
            .wraps_x = settings_.is_periodic(0),
            .wraps_y = settings_.is_periodic(1),
            .left = ghosts_[0],
            .right = ghosts_[1],
            .bottom = ghosts_[2],
            .top = ghosts_[3]};
  }

  template <class Term>
  auto over_tiles(Term term, double dt) {
    const OverTiles<Real, Term> loop{sweep(dt), term};
    return backend_.chunk_sums(loop.tiles(), loop);
  }

  Backend backend_;
  std::unique_ptr<Stopwatch> stopwatch_;
  Settings settings_;
  const Kernel& kernel_;
  std::ptrdiff_t pitch_;
  Buffer current_;
  Buffer next_;
  std::array<Buffer, wall_names.size()> wall_offsets_;
  std::array<Ghosts<Real>, wall_names.size()> ghosts_{};
};

template <class Backend>
std::unique_ptr<Stepper> make_backend_stepper(const StepperSetup& setup) {
  if (setup.placement.precision == Precision::float32) {
    return std::make_unique<BackendStepper<Backend, float>>(setup);
  }
  return std::make_unique<BackendStepper<Backend, double>>(setup);
}

std::unique_ptr<Stepper> make_cuda_stepper(const StepperSetup& setup);

}  // namespace laplace::heat
