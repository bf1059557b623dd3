#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/gravity/inspect.hpp"
#include "sim/gravity/leapfrog.hpp"
#include "sim/gravity/resolution.hpp"
#include "sim/run/solver.hpp"

namespace laplace {
namespace {

using gravity::Want;

class GravitySolver final : public Solver {
 public:
  GravitySolver(gravity::Law law, State start, const Placement& placement, const Pacing& pacing)
      : law_(law),
        precision_(placement.precision),
        bodies_(std::get<gravity::Bodies>(std::move(start.matter))),
        initial_energy_(start.initial_energy),
        engine_(gravity::make_engine(bodies_, law, placement, pacing)) {
    if (start.trusts_potential && !bodies_.potential.empty())
      engine_->assume_potential(bodies_.potential);
    bodies_.potential.clear();
  }

  double advance(LongRange steps, double dt, bool will_measure) override {
    if (!initial_energy_) measure();
    // A pass that no step of this stride owns must not count towards its time.
    engine_->timed([&] { engine_->evaluate(Want::acceleration); });
    const double seconds = engine_->timed(
        [&] { leapfrog(*engine_, steps, dt, will_measure ? Want::both : Want::acceleration); });
    if (const auto step = engine_->first_broken_step()) {
      throw RunError(fmt::format(
          "a position or velocity became non-finite at step {}; bodies probably collided. Use "
          "--softening, a smaller --dt, or --precision double",
          *step));
    }
    return seconds;
  }

  Diagnostics measure() override {
    // The forces come with it for next to nothing.
    if (!engine_->has(Want::potential)) engine_->timed([&] { engine_->evaluate(Want::both); });
    const gravity::Totals sum = engine_->totals();
    const double initial = initial_energy_.value_or(sum.energy());
    initial_energy_ = initial;
    // With no energy to compare with, the error is absolute.
    const double error = std::abs(sum.energy() - initial) / (initial == 0 ? 1 : std::abs(initial));
    return {{"mass", sum.mass, false},      {"kinetic", sum.kinetic},
            {"potential", sum.potential},   {"energy", sum.energy()},
            {"energy_error", error},        {"px", sum.momentum.x},
            {"py", sum.momentum.y},         {"pz", sum.momentum.z},
            {"lx", sum.angular_momentum.x}, {"ly", sum.angular_momentum.y},
            {"lz", sum.angular_momentum.z}};
  }

  std::optional<std::string> find_concern(double /*dt*/) override {
    if (precision_ != Precision::float32) return std::nullopt;
    engine_->read_motion(bodies_);
    return find_float_trouble(bodies_, law_);
  }

  State state() override {
    gravity::Bodies bodies = bodies_;
    engine_->read_motion(bodies);
    if (engine_->has(Want::potential)) {
      bodies.potential.resize(bodies.size());
      std::ranges::transform(engine_->influences(), bodies.potential.begin(),
                             &gravity::Influence::potential);
    }
    return {.matter = std::move(bodies), .initial_energy = initial_energy_};
  }

  void draw(Frame& frame, const gravity::Framing& framing) override {
    engine_->draw(frame, framing);
  }

  void draw_potential(Frame& frame, const gravity::Framing& framing) override {
    engine_->draw_potential(frame, framing);
  }

  std::optional<LaunchFacts> inspect(std::int64_t steps, double /*dt*/) override {
    return engine_->inspect(steps == 1 ? Want::both : Want::acceleration);
  }

  Work work_per_step() const override {
    return {static_cast<double>(bodies_.size()) * bodies_.size(), "interactions"};
  }

  int best_stride() const override { return 1; }
  bool takes_steps_in_slices() const override { return true; }

 private:
  gravity::Law law_;
  Precision precision_;
  gravity::Bodies bodies_;  // the engine has the current motion
  std::optional<double> initial_energy_;
  std::unique_ptr<gravity::Engine> engine_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(const gravity::Settings& settings, State start,
                                    const Placement& placement, const Pacing& pacing) {
  refuse_coincident_bodies(std::get<gravity::Bodies>(start.matter), settings.law());
  return std::make_unique<GravitySolver>(settings.law(), std::move(start), placement, pacing);
}

}  // namespace laplace
