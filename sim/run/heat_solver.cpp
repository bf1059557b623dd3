#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/stepper.hpp"
#include "sim/heat/walls.hpp"
#include "sim/run/solver.hpp"

namespace laplace {
namespace {

class HeatSolver final : public Solver {
 public:
  HeatSolver(const heat::Settings& settings, const heat::Field& field, const Placement& placement)
      : settings_(settings),
        precision_(placement.precision),
        wall_input_(heat::largest_wall_input(settings)),
        stepper_(heat::make_stepper(field, settings, placement)) {}

  double advance(LongRange steps, double dt, bool /*will_measure*/) override {
    double seconds = 0;
    for (std::int64_t step = steps.begin; step < steps.end;) {
      if (safe_steps_ == 0) safe_steps_ = count_safe_steps(step - 1);
      const std::int64_t count = std::clamp<std::int64_t>(safe_steps_, 1, steps.end - step);
      seconds += stepper_->advance(count, dt);
      step += count;
      safe_steps_ -= std::min(safe_steps_, count);
    }
    if (safe_steps_ == 0) safe_steps_ = count_safe_steps(steps.end - 1);
    return seconds;
  }

  Diagnostics measure() override {
    const heat::Summary summary = stepper_->summary();
    widest_range_ = std::max(widest_range_, summary.max - summary.min);
    return {{"mean", summary.sum / static_cast<double>(settings_.cell_count())},
            {"min", summary.min},
            {"max", summary.max}};
  }

  // Every field stops changing in the end. That is a stall only if rounding drops a real share of
  // each step, and the loss would add up to something visible before the field had settled.
  std::optional<std::string> find_concern(double dt) override {
    constexpr double worrying_share = 0.01;
    constexpr double visible = 1e-3;
    if (precision_ != Precision::float32) return std::nullopt;
    measure();
    const heat::RoundingLoss loss = stepper_->rounding_loss(dt);
    if (loss.lost <= worrying_share * loss.wanted ||
        loss.lost * settling_time() / dt <= visible * widest_range_) {
      return std::nullopt;
    }
    return fmt::format(
        "single precision is stalling: a step changes cells by too little for floats to hold, and "
        "{:.0f}% "
        "of the change is lost. Use --precision double",
        100 * std::min(1.0, loss.lost / loss.wanted));
  }

  State state() override { return {.matter = stepper_->field()}; }

  void draw(Frame& frame, const gravity::Framing& /*framing*/) override { stepper_->draw(frame); }

  void paint(const heat::Stroke& stroke) override {
    stepper_->paint(stroke);
    safe_steps_ = 0;
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, double dt) override {
    return stepper_->inspect(steps, dt);
  }

  Work work_per_step() const override {
    return {static_cast<double>(settings_.cell_count()), "cells"};
  }

  int best_stride() const override { return heat::whole_passes; }
  bool takes_steps_in_slices() const override { return false; }

 private:
  // A stable scheme turns non-finite only by overflow, and a step adds no more than the walls bring
  // in. So the field needs a look only when it could be near the largest number; from there it gets
  // one after every step, which lets the error name the step.
  std::int64_t count_safe_steps(std::int64_t step) {
    const heat::Summary summary = stepper_->summary();
    const double largest = std::max(-summary.min, summary.max);
    const bool is_single = precision_ == Precision::float32;
    if (std::isnan(summary.sum) || !std::isfinite(largest)) {
      throw RunError(
          fmt::format("a temperature became non-finite at step {}: it overflowed. Use {}", step,
                      is_single ? "--precision double" : "larger units"));
    }
    const double ceiling =
        (is_single ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max()) / 64;
    if (largest >= ceiling) return 0;
    return static_cast<std::int64_t>(
        std::min((ceiling - largest) / wall_input_, static_cast<double>(max_steps)));
  }

  // Roughly the time constant of the slowest mode.
  double settling_time() const {
    double longest = 0;
    for (const heat::Axis& axis : settings_.axes) {
      if (axis.cells > 1) longest = std::max(longest, axis.size);
    }
    return std::pow(longest / std::numbers::pi, 2) / settings_.diffusivity();
  }

  heat::Settings settings_;
  Precision precision_;
  double wall_input_;
  std::int64_t safe_steps_ = 0;
  std::unique_ptr<heat::Stepper> stepper_;
  double widest_range_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const heat::Settings& settings, State start,
                                    const Placement& placement, const Pacing& /*pacing*/) {
  auto field = std::get<heat::Field>(std::move(start.matter));
  if (field.precision() != placement.precision) {
    field = resample(field, field.nx, field.ny, placement.precision);
  }
  return std::make_unique<HeatSolver>(settings, field, placement);
}

}  // namespace laplace
