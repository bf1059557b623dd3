// A pass takes several whole steps on trust, and finds out on the way whether they were safe. If
// not, they are taken again one by one, in substeps. A step's result so depends only on the state
// before it, however the run is cut into passes, bands and slabs.
#include "sim/heat/reaction/reaction_stepper.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/reaction/band_sweep.hpp"

namespace laplace::heat {
namespace {

int count_bands(const HostSetup& setup) {
  const Settings& settings = setup.settings;
  if (settings.dimensions() == 1) return 1;
  const int ranks = setup.placement.ranks->count();
  return std::min(threads_for(4 * settings.cell_count() / ranks, setup.placement.threads),
                  settings.layers() / ranks);
}

// As many as keep the stages' layers in the second cache, and the bands' overlap small.
int count_steps_in_pass(const HostSetup& setup) {
  constexpr std::int64_t cache_bytes = 524'288;
  const Settings& settings = setup.settings;
  const Ranks& ranks = *setup.placement.ranks;
  const int layers = settings.dimensions() == 1 ? 1 : settings.layers();
  const std::int64_t ring_bytes = 2 * settings.cell_count() / layers * settings.field_count() *
                                  static_cast<int>(bytes_of(setup.placement.precision));
  std::int64_t stages = std::min<std::int64_t>(cache_bytes / ring_bytes, 32);
  if (layers > 1)
    stages = std::min<std::int64_t>(stages, layers / ranks.count() / count_bands(setup) / 8);
  return std::max(
      static_cast<int>(ranks.min(static_cast<double>(stages))) / settings.explicit_order(), 1);
}

template <class Real>
class ReactionStepper final : public HostFields<Real> {
 public:
  ReactionStepper(const HostSetup& setup, int steps_in_pass)
      : HostFields<Real>(setup, steps_in_pass * setup.settings.explicit_order()),
        problem_(slab_),
        steps_in_pass_(steps_in_pass),
        next_(values_.size()) {
    const Range own = problem_.grid.dimensions == 1 ? Range{0, 1} : slab_.own_layers();
    const int count = count_bands(setup);
    bands_.reserve(count);
    for (int band = 0; band < count; ++band)
      bands_.emplace_back(problem_, Share{band, count}.of(own), steps_in_pass);
    results_.resize(count);
    if (!try_steps(1, {0, setup.time}).is_finite) throw InputError(find_fault(setup.time));
  }

  double advance(std::int64_t steps, const Timeline& times) override {
    const WallStopwatch stopwatch;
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
    return stopwatch.seconds();
  }

  double rate_to_follow(double time) override {
    const SweepResult now = try_steps(1, {0, time});
    return std::max(rate_of(now), now.slopes.rate_to_follow_swings(problem_.fields));
  }

  std::optional<Powers> powers(double /*time*/) override {
    Powers powers;
    for (int wall = 0; wall < 2 * problem_.grid.dimensions; ++wall) {
      WideSum flow;
      for (const Cell& cell : slab_.cells_beside(wall)) flow = flow + WideSum{inflow(wall, cell)};
      powers.walls.at(wall) =
          slab_.total(flow).value() * problem_.grid.volume() / problem_.grid.spacing[wall / 2];
    }
    return powers;
  }

  Audit audit(const Timeline& times) override {
    return {powers(times.after(0)).value_or(Powers{}), NAN, NAN};
  }

  std::optional<double> conductivity_at(int /*axis*/, const Cell& /*cell*/) const override {
    return diffusivity();
  }

  std::optional<double> surface_temperature(int wall, const Cell& cell) const override {
    return this->from_owners({cell}, [&](const Cell& own) {
      return values_[this->index_of(own)] +
             inflow(wall, own) * problem_.grid.spacing[wall / 2] / (2 * diffusivity());
    })[0];
  }

 private:
  using HostFields<Real>::slab_;
  using HostFields<Real>::values_;
  using HostFields<Real>::selected_;

  double diffusivity() const { return std::max(problem_.diffusivities[selected_], 1e-100); }

  double inflow(int wall, const Cell& cell) const {
    const Grid& grid = problem_.grid;
    const int axis = wall / 2;
    const double own = values_[this->index_of(cell)];
    if (const auto& faces = problem_.walls[selected_].at(wall); !faces.empty())
      return faces[grid.face_of(axis, cell)].inflow(own);
    Cell beyond = cell;
    beyond[axis] = inside(cell[axis] + 2 * (wall % 2) - 1, grid.cells[axis], grid.wraps[axis]);
    return problem_.diffusivities[selected_] * (values_[this->index_of(beyond)] - own) /
           grid.spacing[axis];
  }

  SweepResult try_steps(int steps, const Timeline& times) {
    const auto count = static_cast<int>(bands_.size());
    parallel_for(count, count, [&](std::int64_t band) {
      results_[band] = bands_[band].run(values_.data(), next_.data(), steps, times);
    });
    return slab_.total(std::accumulate(results_.begin(), results_.end(), SweepResult{}));
  }

  double rate_of(const SweepResult& result) const {
    return result.is_finite ? result.slopes.safe_rate(problem_.diffusion_rates) : INFINITY;
  }

  void accept() {
    values_.swap(next_);
    slab_.exchange(values_);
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
      throw RunError(fmt::format("at t = {:.6g}, {}", now, find_fault(now)));
    throw RunError(
        fmt::format("at t = {:.6g}, the explicit method is stable only up to dt = {:.3g}. Unless a "
                    "field grows without limit, use a smaller --dt, or method = \"implicit\"",
                    now, 1 / rate));
  }

  // After a step that has not stayed finite. A reaction that is not finite before it is named
  // first.
  std::string find_fault(double time) const {
    for (const std::vector<Real>* state : {&values_, &next_}) {
      for (const std::string& fault : slab_.ranks().gather_texts(find_own_fault(*state, time))) {
        if (!fault.empty()) return fault;
      }
    }
    return "a field is not finite";
  }

  std::string find_own_fault(const std::vector<Real>& state, double time) const {
    const Grid& grid = problem_.grid;
    RowTape<Real> tape(problem_.tape);
    for (int i = slab_.own_cells().begin; i < slab_.own_cells().end; ++i) {
      const auto place = grid.centre(grid.cell_in_row(i % grid.cells[0], i / grid.cells[0]));
      std::array<const Real*, most_fields> fields{};
      for (int field = 0; field < problem_.fields; ++field)
        fields.at(field) = &state[field * grid.count() + i];
      tape.set_row(place[1], place[2], time);
      tape.run(std::span(place).first(1), fields);
      for (int field = 0; field < problem_.fields; ++field) {
        const auto [core, scale, own, offset] = problem_.reactions[field];
        if (std::isfinite(scale * *tape.output(core) + own * *fields.at(field) + offset)) continue;
        std::string text = fmt::format("heat.fields.{}.reaction {} finite at {}", field,
                                       &state == &values_ ? "is not" : "does not stay",
                                       describe_place({place}, grid.dimensions));
        for (int k = 0; k < problem_.fields; ++k) {
          text += fmt::format(", {}{} = {:.6g}", k == 0 ? "where " : "",
                              slab_.settings().fields[k].name, values_[k * grid.count() + i]);
        }
        return text;
      }
    }
    return {};
  }

  ReactionProblem problem_;
  int steps_in_pass_;
  int single_steps_left_ = 0;  // before a pass is worth another try
  std::vector<Real> next_;
  std::vector<BandSweep<Real>> bands_;
  std::vector<SweepResult> results_;
};

}  // namespace

std::unique_ptr<HostStepper> make_reaction_stepper(const HostSetup& setup) {
  const int steps = count_steps_in_pass(setup);
  if (setup.placement.precision == Precision::float32)
    return std::make_unique<ReactionStepper<float>>(setup, steps);
  return std::make_unique<ReactionStepper<double>>(setup, steps);
}

}  // namespace laplace::heat
