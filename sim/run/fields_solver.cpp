#include "sim/heat/general/general_stepper.hpp"
#include "sim/heat/problem/probes.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/reaction/rounding_check.hpp"
#include "sim/run/region_readings.hpp"
#include "sim/run/solver.hpp"

namespace laplace {
namespace {

class FieldsSolver final : public Solver {
 public:
  FieldsSolver(const heat::Settings& settings, const State& start, const Placement& placement,
               const Pacing& pacing)
      : settings_(settings),
        placement_(placement),
        awaits_settling_(settings.method == heat::Method::steady && !start.is_replayed),
        stepper_(heat::make_formula_stepper(std::get<heat::Field>(start.matter), settings,
                                            placement, start.clock.time, pacing)) {}

  double advance(LongRange steps, const Timeline& times, bool /*will_measure*/) override {
    return stepper_->advance(steps.size(), times);
  }

  Diagnostics measure(const Timeline& times, Detail detail) override {
    if (awaits_settling_) settling_seconds_ = stepper_->settle();
    awaits_settling_ = false;
    Diagnostics readings;
    for (int field = 0; field < settings_.field_count(); ++field) add_summary(readings, field);
    for (int field = 0; field < settings_.field_count(); ++field)
      add_probes_and_flows(readings, field, times.after(0));
    if (const auto solve = stepper_->convergence()) {
      readings.push_back({"iterations", static_cast<double>(solve->iterations), false, true});
      readings.push_back({"residual", solve->residual, false});
    }
    if (detail != Detail::summary || !has_named_solids(settings_)) return readings;
    const heat::Field all = stepper_->field();
    for (int field = 0; field < settings_.field_count(); ++field) {
      const heat::Settings own = settings_.of_field(field);
      add_region_readings(readings, own, read_regions(own, all, *placement_.ranks));
    }
    return readings;
  }

  double settling_seconds() const override { return settling_seconds_; }

  std::optional<std::string> find_warning(const Timeline& times) override {
    for (int field = 0; field < settings_.field_count(); ++field) summarise(field);
    return find_stall(*stepper_, seen_, settings_, placement_, times);
  }

  State state() override {
    heat::Field field = stepper_->field();
    attach_regions(field, settings_, *placement_.ranks);
    return {.matter = std::move(field)};
  }

  void show_field(int field) override { shown_ = field; }
  void draw(Frame& frame, const gravity::Framing& /*framing*/) override {
    stepper_->select(shown_);
    stepper_->draw(frame);
  }
  void paint(const heat::Stroke& stroke) override {
    stepper_->select(shown_);
    stepper_->paint(stroke);
  }

  std::optional<LaunchFacts> inspect(std::int64_t /*steps*/, const Timeline& /*times*/) override {
    return std::nullopt;
  }
  Work work_per_step() const override {
    return {static_cast<double>(settings_.cell_count()), "cells"};
  }
  int best_stride() const override { return stepper_->best_stride().value_or(1); }
  bool takes_steps_in_slices() const override { return true; }

 private:
  heat::Summary summarise(int field) {
    stepper_->select(field);
    const heat::Summary summary = stepper_->summary();
    seen_.at(field) = seen_.at(field) + summary;
    return summary;
  }

  void add_summary(Diagnostics& readings, int field) {
    const heat::Summary summary = summarise(field);
    readings.push_back({settings_.reading_name("mean", field),
                        summary.sum.value() / static_cast<double>(settings_.cell_count())});
    readings.push_back({settings_.reading_name("min", field), summary.min});
    readings.push_back({settings_.reading_name("max", field), summary.max});
  }

  void add_probes_and_flows(Diagnostics& readings, int field, double time) {
    stepper_->select(field);
    const auto add = [&](std::string_view prefix, std::string_view name, double value) {
      readings.push_back({settings_.reading_name(std::string(prefix).append(name), field), value});
    };
    const heat::Powers powers = stepper_->powers(time);
    const heat::Settings own = settings_.of_field(field);
    const std::vector<double> probes = read_probes(own, *stepper_, time, *placement_.ranks);
    for (std::size_t k = 0; k < probes.size(); ++k)
      add(probe_prefix, settings_.probes[k].name, probes[k]);
    for (int wall = 0; wall < 2 * settings_.dimensions(); ++wall) {
      if (!settings_.is_periodic(wall / 2))
        add(heat_flow_prefix, heat::wall_names.at(wall), powers.walls.at(wall));
    }
    add_void_readings(readings, own, powers.voids);
  }

  heat::Settings settings_;
  Placement placement_;
  bool awaits_settling_;
  std::unique_ptr<heat::FormulaStepper> stepper_;
  std::array<heat::Summary, most_fields> seen_{};  // for each field's extremes so far
  int shown_ = 0;
  double settling_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_fields_solver(const heat::Settings& settings, const State& start,
                                           const Placement& placement, const Pacing& pacing) {
  return std::make_unique<FieldsSolver>(settings, start, placement, pacing);
}

}  // namespace laplace
