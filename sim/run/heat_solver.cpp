#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/registry.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/problem/probes.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/reaction/rounding_check.hpp"
#include "sim/run/region_readings.hpp"

namespace laplace {
namespace {

class HeatSolver final : public Solver {
 public:
  HeatSolver(const heat::Settings& settings, const heat::Field& field, const State& start,
             const Placement& placement, const Pacing& pacing)
      : settings_(settings),
        ranks_(*placement.ranks),
        placement_(placement),
        precision_(placement.precision),
        is_uniform_2d_(settings.is_uniform_2d()),
        whole_passes_(settings.beyond_constant_medium().empty()
                          ? heat::kernel_table().find(placement.kernel.name).whole_passes
                          : 1),
        awaits_settling_(settings.method == heat::Method::steady && !start.is_replayed),
        stepper_(heat::make_stepper(field, settings, placement, start.clock.time, pacing)),
        wall_input_(is_uniform_2d_ ? heat::largest_wall_input(settings) : 0) {}

  double advance(LongRange steps, const Timeline& times, bool /*will_measure*/) override {
    if (!is_uniform_2d_) {
      const double seconds = stepper_->advance(steps.size(), times);
      if (!stepper_->is_finite()) explain_breakdown(steps, times);
      return seconds;
    }
    double seconds = 0;
    for (std::int64_t step = steps.begin; step < steps.end;) {
      if (safe_steps_ == 0) safe_steps_ = count_safe_steps(step - 1);
      const std::int64_t count = std::clamp<std::int64_t>(safe_steps_, 1, steps.end - step);
      seconds += stepper_->advance(count, times);
      step += count;
      safe_steps_ -= std::min(safe_steps_, count);
    }
    if (safe_steps_ == 0) safe_steps_ = count_safe_steps(steps.end - 1);
    return seconds;
  }

  Diagnostics measure(const Timeline& times, Detail detail) override {
    if (awaits_settling_) settling_seconds_ = stepper_->settle();
    awaits_settling_ = false;
    const heat::Summary summary = stepper_->summary();
    widest_range_ = std::max(widest_range_, summary.max - summary.min);
    seen_ = seen_ + summary;
    Diagnostics readings{
        {"mean", summary.sum.value() / static_cast<double>(settings_.cell_count())},
        {"min", summary.min},
        {"max", summary.max}};
    // The probes of a general problem need this too.
    std::optional<heat::Powers> powers;
    if (detail != Detail::glance || !settings_.beyond_linear.empty())
      powers = stepper_->powers(times.after(0));
    const std::vector<double> probes = read_probes(settings_, *stepper_, times.after(0), ranks_);
    for (std::size_t k = 0; k < probes.size(); ++k) {
      readings.push_back({std::string(probe_prefix) + settings_.probes[k].name, probes[k]});
    }
    if (const auto liquid = stepper_->mean_liquid()) readings.push_back({"liquid", *liquid});
    if (powers) add_powers(readings, *powers);
    if (const auto solve = stepper_->convergence()) {
      readings.push_back({"iterations", static_cast<double>(solve->iterations), false, true});
      readings.push_back({"residual", solve->residual, false});
      if (std::isfinite(solve->error_bound))
        readings.push_back({"error_bound", solve->error_bound, false});
      if (!solve->is_trusted && !solve_warning_) solve_warning_ = describe_inaccuracy(*solve);
    }
    if (detail != Detail::summary) return readings;
    const heat::Audit audit = stepper_->audit(times);
    readings.push_back(
        {.name = "stored_heat", .value = audit.energy, .is_column = false, .may_be_missing = true});
    readings.push_back({.name = "energy_balance",
                        .value = audit.imbalance,
                        .is_column = false,
                        .may_be_missing = true});
    if (has_named_solids(settings_))
      add_region_readings(readings, settings_, read_regions(settings_, stepper_->field(), ranks_));
    flow_warning_ = check_flow_digits(audit.powers, summary);
    return readings;
  }

  double settling_seconds() const override { return settling_seconds_; }

  std::optional<std::string> measured_warning() const override {
    return solve_warning_ ? solve_warning_ : flow_warning_;
  }

  // Every field stops changing in the end. That is a stall only if rounding drops a real share of
  // each step, and the loss would add up to something visible before the field had settled.
  std::optional<std::string> find_warning(const Timeline& times) override {
    constexpr double worrying_share = 0.01;
    constexpr double visible = 1e-3;
    if (precision_ != Precision::float32) return std::nullopt;
    measure(times, Detail::glance);
    if (!settings_.beyond_linear.empty())
      return find_stall(*stepper_, {&seen_, 1}, settings_, placement_, times);
    const heat::RoundingLoss loss = stepper_->rounding_loss(times);
    if (!(loss.lost > worrying_share * loss.wanted &&
          loss.lost * settling_time() / times.dt > visible * widest_range_)) {
      return std::nullopt;
    }
    return fmt::format(
        "single precision is stalling: a step changes cells by too little for floats to hold, and "
        "{:.0f}% of the change is lost. Use --precision double",
        100 * std::min(1.0, loss.lost / loss.wanted));
  }

  State state() override {
    heat::Field field = stepper_->field();
    attach_regions(field, settings_, ranks_);
    return {.matter = std::move(field)};
  }

  void draw(Frame& frame, const gravity::Framing& /*framing*/) override { stepper_->draw(frame); }

  void paint(const heat::Stroke& stroke) override {
    stepper_->paint(stroke);
    safe_steps_ = 0;
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, const Timeline& times) override {
    return stepper_->inspect(steps, times);
  }

  Work work_per_step() const override {
    return {static_cast<double>(settings_.cell_count()), "cells"};
  }

  int best_stride() const override { return stepper_->best_stride().value_or(whole_passes_); }
  bool takes_steps_in_slices() const override {
    return settings_.method != heat::Method::forward_euler || !settings_.beyond_linear.empty();
  }

 private:
  std::string_view remedy_for_overflow() const {
    return precision_ == Precision::float32 ? "--precision double" : "larger units";
  }

  static std::string describe_inaccuracy(const heat::Convergence& solve) {
    return fmt::format(
        "the solver cannot prove that its answer is accurate: heat flows may be wrong, and "
        "temperatures off by up to {:.1e}. Either heat.max_iterations is too low, or the "
        "conductivities differ too widely for double precision: raise the smallest to 1e-10 of the "
        "largest",
        solve.error_bound);
  }

  // A flow is read from the difference between a wall and the cell beside it, and in a good
  // conductor far from T = 0 that can be a few roundings.
  std::optional<std::string> check_flow_digits(const heat::Powers& powers,
                                               const heat::Summary& field) const {
    const double span = field.max - field.min;
    const double level = precision_ == Precision::float32 ? 1e-5 : 1e-8;
    if (span <= level * std::max(-field.min, field.max)) return std::nullopt;  // nothing flows
    const double poorest =
        std::ranges::min(settings_.materials(), {}, &heat::Material::conductivity).conductivity;
    double volume = 1;
    for (const heat::Axis& axis : settings_.axes) volume *= axis.size;
    const double length = std::ranges::max(settings_.axes, {}, &heat::Axis::size).size;
    double flow = poorest * span * volume / (length * length);
    for (const double through : powers.walls) flow = std::max(flow, std::abs(through));
    if (!(powers.wall_rounding > 0.01 * flow)) return std::nullopt;
    return fmt::format(
        "heat_flow is accurate only to about {:.1e}: the temperatures beside a wall differ from "
        "it by too few digits. {}",
        powers.wall_rounding,
        precision_ == Precision::float32
            ? "Use --precision double"
            : "Measure temperatures from that of the wall with the best conductivity");
  }

  void add_powers(Diagnostics& readings, const heat::Powers& powers) const {
    const auto add = [&](const std::string& name, double value) {
      readings.push_back({.name = name, .value = value, .may_be_missing = true});
    };
    for (int wall = 0; wall < 2 * settings_.dimensions(); ++wall)
      add(fmt::format("{}{}", heat_flow_prefix, heat::wall_names.at(wall)), powers.walls.at(wall));
    add("source_power", powers.source);
    add_void_readings(readings, settings_, powers.voids);
  }

  [[noreturn]] void explain_breakdown(LongRange steps, const Timeline& times) const {
    std::string cause =
        fmt::format("a wall or a source is not finite there, or it overflowed and needs {}",
                    remedy_for_overflow());
    try {
      heat::check_walls(settings_, times.after(steps.size() - 1));
    } catch (const InputError& error) {
      cause = error.what();
    }
    throw RunError(
        fmt::format("a temperature became non-finite between t = {:.6g} and {:.6g}, by step {}: {}",
                    times.after(0), times.after(steps.size()), steps.end - 1, cause));
  }

  // A stable scheme turns a uniform 2D grid non-finite only by overflow, and a step adds no more
  // than the walls bring in. So the field needs a look only when it could be near the largest
  // number; from there it gets one after every step, which lets the error name the step.
  std::int64_t count_safe_steps(std::int64_t step) {
    const heat::Summary summary = stepper_->summary();
    if (!summary.is_finite()) {
      throw RunError(
          fmt::format("a temperature became non-finite at step {}: it overflowed. Use {}", step,
                      remedy_for_overflow()));
    }
    const double largest = std::max(-summary.min, summary.max);
    const double ceiling = (precision_ == Precision::float32 ? std::numeric_limits<float>::max()
                                                             : std::numeric_limits<double>::max()) /
                           64;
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
  const Ranks& ranks_;
  Placement placement_;
  Precision precision_;
  bool is_uniform_2d_;
  int whole_passes_;
  bool awaits_settling_;
  std::unique_ptr<heat::Stepper> stepper_;
  double wall_input_;
  std::int64_t safe_steps_ = 0;
  double widest_range_ = 0;
  heat::Summary seen_;  // for its extremes so far
  double settling_seconds_ = 0;
  std::optional<std::string> solve_warning_;
  std::optional<std::string> flow_warning_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const heat::Settings& settings, State start,
                                    const Placement& placement, const Pacing& pacing) {
  if (!settings.fields.empty()) return make_fields_solver(settings, start, placement, pacing);
  auto field = std::get<heat::Field>(std::move(start.matter));
  if (field.precision() != placement.precision)
    field = resample(field, field.cells(), placement.precision);
  return std::make_unique<HeatSolver>(settings, field, start, placement, pacing);
}

}  // namespace laplace
