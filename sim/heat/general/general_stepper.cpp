#include "sim/heat/general/general_stepper.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/general/march.hpp"
#include "sim/heat/reaction/reaction_stepper.hpp"

namespace laplace::heat {
namespace {

// A limited slope reaches two cells upstream.
int halo_layers_for(const Settings& settings) {
  return settings.velocity.empty() ? 1 : 2;
}

CellValues levels_of(CellValues temperatures, const CellValues& liquid, const CellStates& cells) {
  for (int i = 0; i < std::ssize(temperatures); ++i)
    temperatures[i] =
        cells.substance(i).phase.level(temperatures[i], liquid.empty() ? 0 : liquid[i]);
  return temperatures;
}

class GeneralStepper final : public HostFields<double> {
 public:
  explicit GeneralStepper(const HostSetup& setup)
      : HostFields(setup, halo_layers_for(setup.settings)),
        balance_(slab_, setup.placement.threads),
        march_(balance_, setup.settings, [this] { pause_if_due(); }) {
    if (setup.settings.melts())
      liquid_ =
          setup.field.liquid.empty() ? CellValues(values_.size()) : slab_.widen(setup.field.liquid);
    if (setup.settings.stores_peak)
      peak_ = setup.field.peak.empty() ? values_ : slab_.widen(setup.field.peak);
    try {
      balance_.update(levels(), setup.time);
    } catch (const BadValue& failure) {
      throw InputError(failure.message);
    }
    if (setup.settings.method == Method::steady) require_anchors();
  }

  // A failure leaves the field as it was.
  double advance(std::int64_t steps, const Timeline& times) override {
    if (steps == 0) return 0;
    const WallStopwatch stopwatch;
    CellValues now = levels();
    CellValues last;
    CellValues peak = peak_;
    raise(peak, now);
    const March::Watch watch = [&](const CellValues& reached) { raise(peak, reached); };
    for (std::int64_t step = 0; step < steps; ++step) {
      march_.step(now, times.after(step), times.after(step + 1), nullptr, watch);
      if (step + 1 == steps) last = now;
      // As a run that resumed here would have them.
      for (int i = 0; i < std::ssize(liquid_); ++i) {
        const Phase& phase = balance_.cells.substance(i).phase;
        now[i] = phase.level(phase.temperature(now[i]), phase.liquid(now[i]));
      }
    }
    update(last, times.after(steps));
    store(last);
    peak_ = std::move(peak);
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

  double rate_to_follow(double time) override {
    update(levels(), time);
    return std::max(balance_.safe_rate(),
                    balance_.cross_slopes().rate_to_follow_swings(slab_.settings().field_count()));
  }

  std::optional<Powers> powers(double time) override {
    update(levels(), time);
    return balance_.powers(selected_);
  }

  Field field() override {
    Field result = HostFields::field();
    result.liquid = slab_.narrow(present_liquid());
    for (std::size_t i = 0; i < peak_.size(); ++i) peak_[i] = std::max(peak_[i], values_[i]);
    result.peak = slab_.narrow(peak_);
    return result;
  }

  std::optional<double> mean_liquid() override {
    if (liquid_.empty()) return std::nullopt;
    WideSum sum;
    for (const double share : slab_.narrow(present_liquid())) sum = sum + WideSum{share};
    return slab_.total(sum).value() / static_cast<double>(slab_.settings().cell_count());
  }

  std::optional<double> conductivity_at(int axis, const Cell& cell) const override {
    return from_owners({cell}, [&](const Cell& own) {
      return std::max(balance_.cells.conductivity(axis)[index_of(own)], 1e-100);
    })[0];
  }
  std::optional<double> surface_temperature(int wall, const Cell& cell) const override {
    return from_owners({cell}, [&](const Cell& own) {
      return balance_.surface(selected_, wall).beside(own).temperature;
    })[0];
  }

  Audit audit(const Timeline& times) override {
    CellValues now = levels();
    update(now, times.after(0));
    Audit audit{balance_.powers(), balance_.stored_heat(), NAN};
    if (slab_.settings().method == Method::steady) {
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
    const double volume = balance_.volume();
    double gained = 0;
    double held = 0;
    for (int i = slab_.own_cells().begin; i < slab_.own_cells().end; ++i) {
      gained += volume * (balance_.cells.enthalpy[i] - before[i]);
      held += volume * std::abs(before[i]);
    }
    gained = slab_.total(gained);
    held = slab_.total(held) + (std::isfinite(audit.energy) ? std::abs(audit.energy) : 0);
    audit.imbalance = std::abs(gained - intake.net) / std::max(held + intake.gross, 1e-300);
    return audit;
  }

 private:
  void require_anchors() const {
    const Settings& settings = slab_.settings();
    for (int field = 0; field < settings.field_count(); ++field) {
      if (balance_.is_anchored(field)) continue;
      throw InputError(
          fmt::format("there is no one steady state, since no wall sets {}: give one a "
                      "temperature, convection or an emissivity",
                      settings.fields.empty() ? "a temperature" : settings.fields[field].name));
    }
  }

  void update(const CellValues& now, double time) {
    try {
      balance_.update(now, time);
    } catch (const BadValue& failure) {
      throw RunError(fmt::format("at t = {:.6g}, {}", time, failure.message));
    }
  }

  CellValues levels() const { return levels_of(values_, liquid_, balance_.cells); }

  // The temperatures may have been painted or set.
  const CellValues& present_liquid() {
    for (int i = 0; i < std::ssize(liquid_); ++i) {
      const Phase& phase = balance_.cells.substance(i).phase;
      const double level = phase.level(values_[i], liquid_[i]);
      if (phase.range > 0 || phase.temperature(level) != phase.solidus)
        liquid_[i] = phase.liquid(level);
    }
    return liquid_;
  }

  void raise(CellValues& peak, const CellValues& all) const {
    for (int i = 0; i < std::ssize(peak); ++i)
      peak[i] = std::max(peak[i], balance_.cells.substance(i).phase.temperature(all[i]));
  }

  void store(const CellValues& all) {
    for (int i = 0; i < std::ssize(all); ++i) {
      const Phase& phase = balance_.cells.substance(i).phase;
      values_[i] = phase.temperature(all[i]);
      if (!liquid_.empty()) liquid_[i] = phase.liquid(all[i]);
    }
  }

  Balance balance_;
  March march_;
  CellValues liquid_;
  CellValues peak_;
  std::optional<Convergence> convergence_;
};

}  // namespace

std::unique_ptr<HostStepper> make_host_stepper(const Field& field, const Settings& settings,
                                               const Placement& placement, double time,
                                               const Pacing& pacing) {
  if (field.precision() != placement.precision) {
    return make_host_stepper(resample(field, field.cells(), placement.precision), settings,
                             placement, time, pacing);
  }
  const HostSetup setup{field, settings, placement, time, pacing};
  if (settings.has_simple_reactions()) return make_reaction_stepper(setup);
  return std::make_unique<GeneralStepper>(setup);
}

std::vector<CellValues> conducted_flux(const Field& field, const Settings& settings, double time,
                                       const Ranks& ranks) {
  const Slab slab(settings, ranks, 1);
  const Field exact = resample(field, field.cells(), Precision::float64);
  Balance balance(slab, 1);
  std::vector<CellValues> flux(settings.dimensions(), CellValues(field.cell_count(), NAN));
  const CellValues temperatures = slab.widen(std::get<CellValues>(exact.values));
  try {
    balance.update(levels_of(temperatures, slab.widen(field.liquid), balance.cells), time);
  } catch (const BadValue&) {
    return flux;
  }
  for (int axis = 0; axis < settings.dimensions(); ++axis)
    flux[axis] = slab.narrow(balance.conducted_flux(axis));
  return flux;
}

}  // namespace laplace::heat
