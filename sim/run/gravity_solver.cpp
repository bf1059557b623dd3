#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/diagnostics/field_check.hpp"
#include "sim/run/body_stepper.hpp"
#include "sim/run/solver.hpp"

namespace laplace {
namespace {

using gravity::Want;

constexpr double worrying_error = 0.01;

// The kinetic energy of the centre of mass.
double bulk_energy(const gravity::Totals& sum) {
  return sum.mass > 0 ? dot((0.5 / sum.mass) * sum.momentum, sum.momentum) : 0;
}

class GravitySolver final : public Solver {
 public:
  GravitySolver(const gravity::Settings& settings, State start, const Placement& placement,
                const Pacing& pacing)
      : law_(settings.law()),
        method_(*settings.integrator),
        chosen_readings_(settings.readings),
        precision_(placement.precision),
        threads_(placement.threads),
        initial_energy_(start.initial_energy),
        own_energy_(start.own_energy),
        stepper_(settings, std::move(start), placement, pacing),
        first_body_steps_(stepper_.body_steps()) {
    if (stepper_.events().empty() && chosen_readings_ != gravity::ReadingSettings{})
      require_chosen_bodies(chosen_readings_, stepper_.bodies());
  }

  double advance(LongRange steps, const Timeline& times, bool will_measure) override {
    if (!initial_energy_) measure(times, Detail::glance);
    const double seconds = stepper_.advance(steps, times, will_measure);
    steps_since_check_ += steps.size();
    steps_taken_ += steps.size();
    return seconds;
  }

  double adapt(Moment& now, const End& goal, double first_dt) override {
    if (!initial_energy_) measure({.origin = stepper_.direction() * now.time}, Detail::glance);
    return stepper_.adapt(now, goal, first_dt);
  }

  std::optional<Moment> halt() const override {
    std::optional<Moment> moment = stepper_.halt();
    if (moment) moment->time = stepper_.direction() * moment->time + 0;
    return moment;
  }

  Diagnostics measure(const Timeline& times, Detail detail) override {
    gravity::Engine& engine = stepper_.engine();
    engine.set_time(stepper_.rising_time(times));
    // The forces come with it for next to nothing.
    if (!engine.has(Want::potential)) engine.timed([&] { engine.evaluate(Want::both); });
    gravity::Totals sum = engine.totals();
    if (stepper_.direction() < 0) {
      sum.momentum = Vec3{} - sum.momentum;
      sum.angular_momentum = Vec3{} - sum.angular_momentum;
    }
    const double external = engine.extra_energy();
    judge_energy(sum, external);
    Diagnostics readings{{"mass", sum.mass, false},       {"kinetic", sum.kinetic},
                         {"potential", sum.potential},    {"energy", sum.energy() + external},
                         {"energy_error", energy_error_}, {"px", sum.momentum.x},
                         {"py", sum.momentum.y},          {"pz", sum.momentum.z},
                         {"lx", sum.angular_momentum.x},  {"ly", sum.angular_momentum.y},
                         {"lz", sum.angular_momentum.z}};
    add_force_error(readings, detail);
    if (detail != Detail::glance) {
      readings.push_back(
          {"half_mass_radius", half_mass_radius(stepper_.bodies(), stepper_.holders())});
      readings.push_back({"virial_ratio", sum.potential == 0
                                              ? 0
                                              : -2 * std::max(sum.kinetic - bulk_energy(sum), 0.0) /
                                                    sum.potential});
    }
    if (stepper_.dynamics().has_extra_forces()) readings.push_back({"external", external});
    add_counts(readings);
    if (chosen_readings_ == gravity::ReadingSettings{}) return readings;
    for (const auto& [name, value, plot] :
         take_readings(chosen_readings_, stepper_.true_bodies(), law_.g, threads_))
      readings.push_back({.name = name, .value = value, .may_be_missing = true, .plot = plot});
    return readings;
  }

  std::optional<std::string> measured_warning() const override {
    if (!has_drifted_) return std::nullopt;
    std::string remedy =
        fmt::format("Use a smaller --dt; or, if bodies come close, --softening or {}",
                    gravity::use_another_integrator);
    if (law_.softening > 0) remedy = "Use a smaller --dt, or a larger --softening";
    if (method_.is_self_contained) remedy = "Use a smaller --dt";
    if (method_.has_individual_steps)
      remedy = fmt::format("Use a smaller gravity.{}", method_.accuracy_key);
    if (method_.chooses_steps)
      remedy = fmt::format("An encounter was too close even for {}: use --softening", method_.name);
    return fmt::format("the energy error has passed 1%{}, so the orbits cannot be trusted. {}",
                       own_energy_
                           ? " of the bodies' own energy"
                           : (energy_error_ > worrying_error ? "" : " about the centre of mass"),
                       remedy);
  }

  std::optional<std::string> find_warning(const Timeline& /*times*/) override {
    if (precision_ != Precision::float32 || method_.is_self_contained) return std::nullopt;
    const Ranks& holders = stepper_.holders();
    if (!holders.are_several()) return find_precision_warning(stepper_.bodies(), law_);
    return find_precision_warning(sample_bodies(stepper_.bodies(), holders).bodies, law_);
  }

  gravity::StepCheck check_step(const Timeline& times, double remaining) override {
    const double elapsed = static_cast<double>(times.taken) * times.dt;
    const gravity::ExternalFields& fields = stepper_.dynamics().fields;
    // block-leapfrog gives the fields only its longest step.
    const bool follows_all =
        method_.has_individual_steps && (method_.is_self_contained || fields.is_empty());
    if (method_.chooses_steps || follows_all || elapsed + remaining == 0)
      return {.valid_for = INFINITY};
    std::optional<gravity::BodySample> sample;
    if (stepper_.holders().are_several())
      sample = sample_bodies(stepper_.bodies(), stepper_.holders());
    const gravity::Bodies& bodies = sample ? sample->bodies : stepper_.bodies();
    if (method_.check_dt != nullptr) return {method_.check_dt(bodies, law_, times.dt), INFINITY};
    if (!fields.is_empty()) {
      if (auto warning = check_field_dt(bodies, fields, stepper_.rising_time(times), times.dt))
        return {std::move(warning)};
    }
    if (method_.has_individual_steps) return {.valid_for = INFINITY};
    const gravity::StepPlan plan{times.dt, elapsed, remaining};
    return sample ? gravity::check_step(*sample, law_, method_, plan, times.taken)
                  : gravity::check_step(bodies, law_, method_, plan, times.taken);
  }

  State state() override {
    return {.matter = stepper_.true_bodies(),
            .initial_energy = initial_energy_,
            .integrator_memory = stepper_.memory(),
            .own_energy = own_energy_,
            .events = stepper_.events(),
            .bodies_elsewhere = stepper_.bodies_elsewhere()};
  }

  void draw(Frame& frame, const gravity::Framing& framing) override {
    stepper_.engine().draw(frame, framing);
  }

  void draw_potential(Frame& frame, const gravity::Framing& framing) override {
    stepper_.engine().draw_potential(frame, framing);
  }

  std::vector<Cube> tree_cells(const gravity::Framing& framing) override {
    return stepper_.engine().tree_cells(framing);
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, const Timeline& /*times*/) override {
    if (method_.is_self_contained) return std::nullopt;
    return stepper_.engine().inspect(steps == 1 ? Want::both : Want::acceleration);
  }

  // The passes in an adaptive step vary, and count as one. Individual steps count by their mean so
  // far.
  Work work_per_step() const override {
    double targets =
        static_cast<double>(std::max<std::size_t>(method_.shares.size(), 1)) * stepper_.count();
    if (method_.has_individual_steps && steps_taken_ > 0)
      targets = static_cast<double>(stepper_.body_steps() - first_body_steps_) /
                static_cast<double>(steps_taken_);
    return {targets * stepper_.sources(), "interactions"};
  }

  int best_stride() const override { return 1; }
  bool takes_steps_in_slices() const override { return true; }

 private:
  double energy_removed() const {
    double sum = 0;
    for (const gravity::BodyEvent& event : stepper_.events()) sum += event.energy;
    return sum;
  }

  void judge_energy(const gravity::Totals& sum, double external) {
    const gravity::ExternalFields& fields = stepper_.dynamics().fields;
    const double energy = sum.energy() + external + energy_removed();
    const double bulk = bulk_energy(sum);
    if (!initial_energy_) {
      initial_energy_ = energy;
      own_energy_.reset();
      // An orbit through a galaxy has so much energy that it would hide any error within a cluster.
      if (!fields.is_empty() && sum.potential != 0)
        own_energy_ = std::max(std::abs(sum.energy() - bulk), -sum.potential / 2);
    }
    const double initial = *initial_energy_;
    const double error = std::abs(energy - initial);
    // With no energy to compare with, the error is absolute.
    energy_error_ = error / own_energy_.value_or(initial == 0 ? 1 : std::abs(initial));
    // The bulk motion must not hide an error, nor an E₀ that is only rounding invent one.
    const double scale = fields.is_empty()
                             ? std::max(std::min(std::abs(initial), std::abs(initial - bulk)),
                                        1e-9 * (sum.kinetic - sum.potential))
                             : own_energy_.value_or(std::max(std::abs(initial), sum.kinetic));
    has_drifted_ = error > worrying_error * scale && !fields.varies_in_time();
  }

  void add_counts(Diagnostics& readings) const {
    if (method_.has_individual_steps)
      readings.push_back({.name = "body_steps",
                          .value = static_cast<double>(stepper_.body_steps()),
                          .is_column = false,
                          .is_count = true});
    if (!stepper_.dynamics().removal.are_in_use()) return;
    double escaped = 0;
    for (const gravity::BodyEvent& event : stepper_.events())
      escaped += event.kind == gravity::EventKind::escape ? event.mass : 0;
    readings.push_back(
        {.name = "bodies", .value = 1.0 * stepper_.count(), .is_count = true, .plot = "bodies"});
    readings.push_back({"mass_escaped", escaped});
    readings.push_back({"energy_removed", energy_removed()});
  }

  // The check costs a few steps of a tree, so readings on the way repeat an earlier one.
  void add_force_error(Diagnostics& readings, Detail detail) {
    constexpr std::int64_t steps_between_checks = 256;
    if (!force_error_ ||
        steps_since_check_ >= (detail == Detail::summary ? 1 : steps_between_checks)) {
      force_error_ = stepper_.engine().force_error();
      steps_since_check_ = 0;
    }
    if (!force_error_) return;
    readings.push_back({"force_error_median", force_error_->median, false});
    readings.push_back({"force_error_p99", force_error_->percentile_99, false});
  }

  gravity::Law law_;
  const gravity::IntegratorInfo& method_;
  gravity::ReadingSettings chosen_readings_;
  Precision precision_;
  int threads_;
  std::optional<double> initial_energy_;
  std::optional<double> own_energy_;
  BodyStepper stepper_;
  std::int64_t first_body_steps_;
  std::int64_t steps_taken_ = 0;
  double energy_error_ = 0;
  bool has_drifted_ = false;
  std::optional<gravity::ForceError> force_error_;
  std::int64_t steps_since_check_ = 0;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const gravity::Settings& settings, State start,
                                    const Placement& placement, const Pacing& pacing) {
  return std::make_unique<GravitySolver>(settings, std::move(start), placement, pacing);
}

}  // namespace laplace
