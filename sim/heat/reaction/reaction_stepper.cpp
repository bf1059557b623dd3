// A pass takes several whole steps on trust, and finds out on the way whether they were safe. If
// not, they are taken again one by one, in substeps. A step's result so depends only on the state
// before it, however the run is cut into passes, bands and slabs.
#include "sim/heat/reaction/reaction_stepper.hpp"

#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/reaction/reaction_readings.hpp"
#include "sim/heat/reaction/sweeps.hpp"

namespace laplace::heat {
namespace {

template <class Real>
class ReactionStepper final : public SlabFields<Real> {
 public:
  ReactionStepper(const SlabSetup& setup, int most_stages)
      : SlabFields<Real>(setup, most_stages),
        problem_(slab_),
        readings_(problem_, slab_, this->backend_),
        sweeps_(make_sweeps<Real>(problem_, slab_, this->backend_, most_stages)),
        steps_in_pass_(static_cast<int>(slab_.ranks().min(sweeps_->steps_in_pass()))),
        next_(values_),
        spare_(values_) {
    if (std::isinf(rate_of(try_steps(1, {0, setup.time}))))
      throw InputError(readings_.find_fault(values_, next_, setup.time));
  }

  std::optional<int> best_stride() const override { return steps_in_pass_; }

  // A failure leaves the field as it was.
  double advance(std::int64_t steps, const Timeline& times) override {
    this->stopwatch_->start();
    spare_has_start_ = false;
    try {
      take_steps(steps, times);
    } catch (...) {
      if (spare_has_start_) values_.swap(spare_);
      throw;
    }
    return this->stopwatch_->stop();
  }

  // The cells will come near the values of the walls that are held.
  double rate_to_follow(double time) override {
    SweepResult now = try_steps(1, {0, time});
    for (int field = 0; field < problem_.fields; ++field)
      now.conductivities.at(field).include(problem_.unknowns[field].conductivity_at_walls);
    return std::max(rate_of(now), now.slopes.rate_to_follow_swings(problem_.fields));
  }

  Powers powers(double time) override { return readings_.powers(values_, selected_, time); }

  // Of one stage, which is no longer than is safe.
  Audit audit(const Timeline& times) override {
    const double time = times.after(0);
    const double per_kelvin = problem_.capacity * problem_.grid.volume();
    const Summary before = this->summary();
    Audit audit{readings_.powers(values_, selected_, time), per_kelvin * before.sum.value(), NAN};
    const double dt = std::min(times.dt, 1 / rate_of(try_steps(1, {0, time})));
    if (!try_stages(1, {dt, time}).is_finite) return audit;
    const WideSum change = this->summarise(next_).sum + WideSum{-before.sum.high, -before.sum.low};
    const double held = per_kelvin * std::max(-before.min, before.max) *
                        static_cast<double>(slab_.settings().cell_count());
    audit.imbalance = std::abs(per_kelvin * change.value() - dt * audit.powers.net()) /
                      std::max(held + dt * audit.powers.gross, 1e-300);
    return audit;
  }

  std::optional<double> conductivity_at(int /*axis*/, const Cell& cell) const override {
    return this->from_owners({cell},
                             [&](const Cell& own) { return conductivity_for(value_at(own)); })[0];
  }

  std::optional<double> surface_temperature(int wall, const Cell& cell) const override {
    return this->from_owners({cell}, [&](const Cell& own) {
      const double value = value_at(own);
      double conductivity = conductivity_for(value);
      if (const auto& faces = problem_.unknowns[selected_].walls.at(wall); !faces.empty()) {
        const LinearFace& face = faces[problem_.grid.face_of(wall / 2, own)];
        // Which holds with no conductivity too.
        if (!face.is_held && face.outer > 0)
          return value + face.inflow(value) * problem_.grid.spacing[wall / 2] /
                             (2 * (conductivity + face.outer));
        if (face.is_held) conductivity = face.share(conductivity) / 2;
      }
      return value + readings_.inflow(values_, selected_, wall, own) *
                         problem_.grid.spacing[wall / 2] / (2 * conductivity);
    })[0];
  }

 private:
  using SlabFields<Real>::slab_;
  using SlabFields<Real>::values_;
  using SlabFields<Real>::selected_;

  double value_at(const Cell& own) const { return values_.at(this->index_of(own)); }
  double conductivity_for(double value) const {
    return std::max(problem_.unknowns[selected_].conductivity.at({}, 0, value).value, 1e-100);
  }

  SweepResult try_stages(int stages, const Timeline& times) {
    return slab_.total(sweeps_->run(values_.data(), next_.data(), stages, times));
  }
  SweepResult try_steps(int steps, const Timeline& times) {
    return try_stages(steps * problem_.order, times);
  }
  double rate_of(const SweepResult& result) const { return problem_.safe_rate(result); }

  void accept() {
    values_.swap(next_);
    if (!std::exchange(spare_has_start_, true)) next_.swap(spare_);
    slab_.exchange(values_);
  }

  void take_steps(std::int64_t steps, const Timeline& times) {
    for (std::int64_t done = 0; done < steps; this->pause_if_due()) {
      const auto count = static_cast<int>(std::min<std::int64_t>(steps_in_pass_, steps - done));
      if (count > 1 && single_steps_left_ == 0) {
        const SweepResult pass = try_steps(count, times.skipping(done));
        // Stricter than for one step, so that none passes here that would fail alone.
        if (times.dt * rate_of(pass) <= 1 - 1e-9 &&
            std::ranges::min(pass.after, {}, &Bounds::low).low == 0) {
          accept();
          done += count;
          continue;
        }
        single_steps_left_ = 4 * steps_in_pass_;
      }
      single_steps_left_ = take_step(times.skipping(done++)) ? std::max(single_steps_left_ - 1, 0)
                                                             : 4 * steps_in_pass_;
    }
  }

  // Returns whether it needed no substeps.
  bool take_step(const Timeline& times) {
    constexpr double most_substeps = 1e7;
    const auto try_substep = [&](const Timeline& own) {
      const SweepResult result = try_steps(1, own);
      bool dives = false;
      for (int field = 0; field < problem_.fields; ++field)
        dives = dives || dives_below_zero(result.before.at(field), result.after.at(field));
      return std::max(rate_of(result),
                      dives && own.dt > shortest_guarded_substep * times.dt ? 2 / own.dt : 0);
    };
    double rate = try_substep(times);
    if (times.dt * rate <= 1 + 1e-12) return accept(), true;
    double length = times.dt;
    for (double left = times.dt; left > 0; this->pause_if_due()) {
      // A step that was far too long has met states that mean nothing.
      const double longest = std::max(0.95 / rate, length / 8);
      const double now = times.after(0) + (times.dt - left);
      if (longest * most_substeps < times.dt) fail(now, rate);
      const double pieces = std::max(std::ceil(left / longest), 1.0);
      length = left / pieces;
      rate = try_substep({length, now});
      if (!(length * rate <= 1)) continue;
      accept();
      left = pieces == 1 ? 0 : left - length;
    }
    return false;
  }

  [[noreturn]] void fail(double now, double rate) const {
    if (!std::isfinite(rate))
      throw RunError(
          fmt::format("at t = {:.6g}, {}", now, readings_.find_fault(values_, next_, now)));
    throw RunError(
        fmt::format("at t = {:.6g}, the explicit method is stable only up to dt = {:.3g}. Unless a "
                    "field grows without limit, use a smaller --dt, or method = \"implicit\"",
                    now, 1 / rate));
  }

  ReactionProblem problem_;
  ReactionReadings<Real> readings_;
  std::unique_ptr<Sweeps<Real>> sweeps_;
  int steps_in_pass_;
  int single_steps_left_ = 0;  // before a pass is worth another try
  DeviceArray<Real> next_, spare_;
  bool spare_has_start_ = false;  // of this call of advance()
};

}  // namespace

std::unique_ptr<FormulaStepper> make_reaction_stepper(const SlabSetup& setup) {
  const int stages = count_most_stages(setup.settings, setup.placement);
  if (setup.placement.precision == Precision::float32)
    return std::make_unique<ReactionStepper<float>>(setup, stages);
  return std::make_unique<ReactionStepper<double>>(setup, stages);
}

}  // namespace laplace::heat
