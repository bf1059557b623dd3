#include "sim/heat/general/general_stepper.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/general/march.hpp"
#include "sim/heat/general/reading_loops.hpp"
#include "sim/heat/general/shape_picture.hpp"
#include "sim/heat/general/slab_fields.hpp"
#include "sim/heat/reaction/reaction_stepper.hpp"

namespace laplace::heat {
namespace {

// A limited slope reaches two cells upstream.
int halo_layers_for(const Settings& settings) {
  return settings.velocity.empty() ? 1 : 2;
}

using Task = ConvertCell::Task;

void convert(Task task, const CellStates& cells, const CellValues& levels,
             const CellValues& temperatures = {}, const CellValues& liquid = {}) {
  cells.backend.for_each(cells.lattice.count(), ConvertCell{task, cells.view(), levels.data(),
                                                            temperatures.data(), liquid.data()});
}

class GeneralStepper final : public SlabFields<double> {
 public:
  explicit GeneralStepper(const SlabSetup& setup)
      : SlabFields(setup, halo_layers_for(setup.settings)),
        balance_(backend_, slab_),
        march_(balance_, setup.settings, [this] { pause_if_due(); }),
        levels_(values_) {
    if (const CutCells* cut = setup.settings.cut_cells.get()) {
      shape_ = balance_.cells.shape.view();
      volume_scale_ =
          static_cast<double>(setup.settings.cell_count()) * balance_.volume() / cut->solid_volume;
    }
    if (setup.settings.melts())
      liquid_ = setup.field.liquid.empty() ? balance_.cells.zeros()
                                           : slab_.widen(backend_, setup.field.liquid);
    if (setup.settings.stores_peak)
      peak_ = setup.field.peak.empty() ? values_ : slab_.widen(backend_, setup.field.peak);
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
    stopwatch_->start();
    CellValues& now = levels();
    next_peak_ = peak_;
    const March::Watch watch = [&](const CellValues& reached) {
      if (!peak_.empty()) convert(Task::raise_peak, balance_.cells, reached, next_peak_);
    };
    watch(now);
    for (std::int64_t step = 0; step < steps; ++step) {
      // As a run that resumed here would have them.
      if (step > 0 && !liquid_.empty()) convert(Task::round_level, balance_.cells, now);
      march_.step(now, times.after(step), times.after(step + 1), nullptr, watch);
    }
    update(now, times.after(steps));
    peak_.swap(next_peak_);
    return finish();
  }

  double settle() override {
    stopwatch_->start();
    march_.settle(levels());
    return finish();
  }

  std::optional<Convergence> convergence() const override { return convergence_; }

  double rate_to_follow(double time) override {
    update(levels(), time);
    return std::max(balance_.safe_rate(),
                    balance_.cross_slopes().rate_to_follow_swings(slab_.settings().field_count()));
  }

  Powers powers(double time) override {
    update(levels(), time);
    return balance_.powers(selected_);
  }

  Field field() override {
    Field result = SlabFields::field();
    result.liquid = slab_.narrow(present_liquid());
    result.peak = slab_.narrow(peak_);
    for (std::size_t i = 0; i < result.peak.size(); ++i)
      result.peak[i] = std::max(result.peak[i], std::get<std::vector<double>>(result.values)[i]);
    return result;
  }

  void draw(Frame& frame) override {
    if (!shape_.is_cut()) return SlabFields::draw(frame);
    if (!picture_) picture_.emplace(backend_, slab_.settings());
    picture_->draw(frame, values_.data() + index_of({}), summary());
  }
  void paint(const Stroke& stroke) override {
    SlabFields::paint(in_cells(stroke, slab_.settings()));
  }

  std::optional<std::vector<double>> probes() const override {
    return slab_.settings().cut_cells ? std::optional(balance_.read_probes(selected_))
                                      : std::nullopt;
  }

  std::optional<double> mean_liquid() override {
    if (liquid_.empty()) return std::nullopt;
    return summarise(present_liquid()).sum.value() /
           static_cast<double>(slab_.settings().cell_count());
  }

  std::optional<double> conductivity_at(int axis, const Cell& cell) const override {
    return from_owners({cell}, [&](const Cell& own) {
      return std::max(balance_.cells.conductivity(axis).at(index_of(own)), 1e-100);
    })[0];
  }
  std::optional<double> surface_temperature(int wall, const Cell& cell) const override {
    return from_owners({cell}, [&](const Cell& own) {
      return balance_.surfaces().beside(selected_, wall, own).temperature;
    })[0];
  }

  Audit audit(const Timeline& times) override {
    CellValues& now = levels();
    update(now, times.after(0));
    Audit audit{balance_.powers(), balance_.stored_heat(), NAN};
    if (slab_.settings().method == Method::steady) {
      audit.imbalance = std::abs(audit.powers.net()) / std::max(audit.powers.gross, 1e-300);
      return audit;
    }
    CellValues change = balance_.cells.enthalpy;
    const double held = extent_of(change, slab_.own_cells()).total_size;
    March::Intake intake;
    try {
      march_.step(now, times.after(0), times.after(1), &intake);
      update(now, times.after(1));
    } catch (const RunError&) {
      return audit;  // a step past the end need not be possible
    }
    combine(change, {1, balance_.cells.enthalpy}, {-1, change});
    const double gained =
        balance_.volume() *
        slab_.total(backend_.sum(slab_.own_cells(), ScaleValue{change.data(), 1})).net.value();
    const double scale = balance_.volume() * slab_.total(held) + intake.gross +
                         (std::isfinite(audit.energy) ? std::abs(audit.energy) : 0);
    audit.imbalance = std::abs(gained - intake.net) / std::max(scale, 1e-300);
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

  CellValues& levels() {
    convert(Task::find_level, balance_.cells, levels_, values_, liquid_);
    return levels_;
  }

  const CellValues& present_liquid() {
    if (!liquid_.empty()) convert(Task::mend_liquid, balance_.cells, {}, values_, liquid_);
    return liquid_;
  }

  // Returns the device time.
  double finish() {
    convert(Task::store_level, balance_.cells, levels_, values_, liquid_);
    convergence_ = march_.convergence();
    return stopwatch_->stop();
  }

  std::optional<ShapePicture> picture_;
  Balance balance_;
  March march_;
  CellValues levels_;  // room to work in
  CellValues liquid_;
  CellValues peak_, next_peak_;
  std::optional<Convergence> convergence_;
};

}  // namespace

std::unique_ptr<FormulaStepper> make_formula_stepper(const Field& field, const Settings& settings,
                                                     const Placement& placement, double time,
                                                     const Pacing& pacing) {
  if (field.precision() != placement.precision) {
    return make_formula_stepper(resample(field, field.cells(), placement.precision), settings,
                                placement, time, pacing);
  }
  const SlabSetup setup{field, settings, placement, time, pacing};
  // A GPU takes simple formulas only in kernels that are generated for them.
  if (settings.has_simple_formulas() &&
      (!placement.device.is_cuda() || placement.precision == Precision::float32 ||
       compiles_formulas(placement.device)))
    return make_reaction_stepper(setup);
  return std::make_unique<GeneralStepper>(setup);
}

std::vector<std::vector<double>> conducted_flux(const Field& field, const Settings& settings,
                                                double time, const Ranks& ranks) {
  const Placement one_core{.device = cpu_device()};
  const AnyBackend host(one_core);
  const Slab slab(settings, ranks, 1);
  const Field exact = resample(field, field.cells(), Precision::float64);
  Balance balance(host, slab);
  std::vector flux(settings.dimensions(), std::vector<double>(field.cell_count(), NAN));
  const CellValues levels = slab.widen(host, std::get<std::vector<double>>(exact.values));
  convert(Task::find_level, balance.cells, levels, levels, slab.widen(host, field.liquid));
  try {
    balance.update(levels, time);
  } catch (const BadValue&) {
    return flux;
  }
  for (int axis = 0; axis < settings.dimensions(); ++axis)
    flux[axis] = slab.narrow(balance.conducted_flux(axis));
  return flux;
}

}  // namespace laplace::heat
