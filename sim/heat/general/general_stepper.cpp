#include "sim/heat/general/general_stepper.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/device/cpu/backend.hpp"
#include "sim/heat/general/march.hpp"
#include "sim/heat/steppers/backend_field.hpp"

namespace laplace::heat {
namespace {

CellValues levels_of(const Field& field, const CellStates& cells) {
  CellValues levels(cells.lattice.count());
  cells.lattice.for_each([&](int i, const Cell& cell) {
    levels[i] =
        cells.substance(i).phase.level(field.at(cell[0], cell[1], cell[2]),
                                       field.liquid.size() == levels.size() ? field.liquid[i] : 0);
  });
  return levels;
}

void start_balance(Balance& balance, const Field& field, double time) {
  try {
    balance.update(levels_of(field, balance.cells), time);
  } catch (const BadValue& failure) {
    throw InputError(failure.message);
  }
}

class GeneralStepper final : public BackendField<CpuBackend, double> {
 public:
  explicit GeneralStepper(const StepperSetup& setup)
      : BackendField(setup),
        pacing_(setup.pacing),
        balance_(settings_, setup.placement.threads),
        march_(balance_, settings_, [this] { pause_if_due(); }),
        liquid_(settings_.melts() ? balance_.heating.size() : 0) {
    start_balance(balance_, setup.field, setup.time);
    if (setup.field.liquid.size() == liquid_.size()) liquid_ = setup.field.liquid;
    if (settings_.method == Method::steady) require_anchor();
  }

  // A failure leaves the field as it was.
  double advance(std::int64_t steps, const Timeline& times) override {
    const WallStopwatch stopwatch;
    CellValues now = levels();
    CellValues last;
    for (std::int64_t step = 0; step < steps; ++step) {
      march_.step(now, times.after(step), times.after(step + 1));
      last = now;
      // As a run that resumed here would have them.
      for (int i = 0; i < std::ssize(liquid_); ++i) {
        const Phase& phase = balance_.cells.substance(i).phase;
        now[i] = phase.level(phase.temperature(now[i]), phase.liquid(now[i]));
      }
    }
    if (steps == 0) return 0;
    update(last, times.after(steps));
    store(last);
    convergence_ = march_.convergence();
    return stopwatch.seconds();
  }

  double settle() override {
    const WallStopwatch stopwatch;
    CellValues now = levels();
    march_.settle(now);
    store(now);
    convergence_ = march_.convergence();
    return stopwatch.seconds();
  }

  std::optional<Convergence> convergence() const override { return convergence_; }

  std::optional<Powers> powers(double time) override {
    update(levels(), time);
    return balance_.powers();
  }

  std::span<const double> liquid() override {
    // The temperatures may have been painted or set.
    const CellValues now = levels();
    for (int i = 0; i < std::ssize(liquid_); ++i) {
      const Phase& phase = balance_.cells.substance(i).phase;
      if (phase.range > 0 || phase.temperature(now[i]) != phase.solidus)
        liquid_[i] = phase.liquid(now[i]);
    }
    return liquid_;
  }

  std::optional<double> conductivity_at(int axis, const Cell& cell) const override {
    return std::max(balance_.cells.conductivity(axis)[balance_.cells.lattice.index(cell)], 1e-100);
  }
  std::optional<double> surface_temperature(int wall, const Cell& cell) const override {
    return balance_.surfaces[wall].beside(cell).temperature;
  }

  Audit audit(const Timeline& times) override {
    CellValues now = levels();
    update(now, times.after(0));
    Audit audit{balance_.powers(), balance_.stored_heat(), NAN};
    if (settings_.method == Method::steady) {
      audit.imbalance = std::abs(audit.powers.net()) / std::max(audit.powers.gross, 1e-300);
      return audit;
    }
    const CellValues before = balance_.cells.enthalpy;
    March::Intake intake;
    try {
      march_.step(now, times.after(0), times.after(1), &intake);
      update(now, times.after(1));
    } catch (const RunError&) {
      return audit;  // a step past the end need not be possible
    }
    double gained = 0;
    double held = std::isfinite(audit.energy) ? std::abs(audit.energy) : 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      gained += grid_.volume() * (balance_.cells.enthalpy[i] - before[i]);
      held += grid_.volume() * std::abs(before[i]);
    }
    audit.imbalance = std::abs(gained - intake.net) / std::max(held + intake.gross, 1e-300);
    return audit;
  }

 private:
  void require_anchor() const {
    if (std::ranges::any_of(balance_.surfaces, &Surface::sets_temperature) ||
        balance_.has_reaction())
      return;
    throw InputError(
        "there is no one steady state, since no wall sets a temperature: give one a temperature, "
        "convection or an emissivity");
  }

  void pause_if_due() {
    if (!pacing_.between_slices || since_pause_.seconds() < pacing_.slice_seconds) return;
    pacing_.between_slices();
    since_pause_.start();
  }

  void update(const CellValues& now, double time) {
    try {
      balance_.update(now, time);
    } catch (const BadValue& failure) {
      throw RunError(fmt::format("at t = {:.6g}, {}", time, failure.message));
    }
  }

  CellValues levels() const {
    CellValues all(balance_.heating.size());
    balance_.cells.lattice.for_each([&](int i, const Cell& cell) {
      all[i] = balance_.cells.substance(i).phase.level(current_.data()[grid_.index(cell)],
                                                       liquid_.empty() ? 0 : liquid_[i]);
    });
    return all;
  }

  void store(const CellValues& all) {
    balance_.cells.lattice.for_each([&](int i, const Cell& cell) {
      const Phase& phase = balance_.cells.substance(i).phase;
      current_.data()[grid_.index(cell)] = phase.temperature(all[i]);
      if (!liquid_.empty()) liquid_[i] = phase.liquid(all[i]);
    });
  }

  Pacing pacing_;
  WallStopwatch since_pause_;
  Balance balance_;
  March march_;
  CellValues liquid_;
  std::optional<Convergence> convergence_;
};

}  // namespace

std::unique_ptr<Stepper> make_general_stepper(const StepperSetup& setup) {
  return std::make_unique<GeneralStepper>(setup);
}

double safe_dt_at(const Settings& settings, const Field& field, double time) {
  Balance balance(settings, 1);
  start_balance(balance, field, time);
  return 0.9 / balance.safe_rate();
}

}  // namespace laplace::heat
