// The implicit and steady methods, on any backend, in double precision. Several ranks each have a
// slab, with a halo of one layer.
#pragma once

#include "sim/heat/problem/time_stages.hpp"
#include "sim/heat/solve/refined_solver.hpp"
#include "sim/heat/steppers/backend_field.hpp"

namespace laplace::heat {

template <class Backend>
class ImplicitStepper final : public BackendField<Backend, double> {
  using Base = BackendField<Backend, double>;
  using Base::backend_, Base::current_, Base::grid_, Base::medium, Base::settings_;

 public:
  explicit ImplicitStepper(const StepperSetup& setup)
      : ImplicitStepper(setup, Slab(setup.settings, *setup.placement.ranks, 1)) {}

  ImplicitStepper(const StepperSetup& setup, const Slab& slab)
      : Base(setup.for_part(setup.field, slab.settings()), slab.own_layers().begin),
        slab_(slab),
        messenger_(backend_.launch(), backend_.launch().stream),
        pacer_(backend_.make_stopwatch(), setup.pacing),
        solver_(backend_, slab_),
        couplings_vary_(slab_.ranks().any(medium(setup.time).couplings_vary())) {
    medium(setup.time).count_only(slab_.own_layers());
    exchange(current_.data());
    if (settings_.method != Method::steady) return;
    assembled_rate_ = 0;
    if (solver_.assemble(equation_at(0, 0))) return;
    throw InputError(
        "this problem has no unique steady state, since no wall sets a temperature or convects: "
        "give one a temperature or a convection, or use method = \"implicit\"");
  }

  double advance(std::int64_t steps, const Timeline& times) override {
    if (settings_.method == Method::steady) return 0;
    return pacer_.time([&] {
      for (std::int64_t step = 0; step < steps; ++step) {
        if (convergence_ && convergence_->is_trusted) convergence_ = {};
        take_step(current_.data(), times.after(step), times.dt, {});
      }
    });
  }

  double settle() override {
    convergence_ = {};
    return pacer_.time([&] {
      solve(equation_at(0, 0), current_.data(), 0);
      auto& flows = steady_flows_.emplace();
      for (int wall = 0; wall < 2 * grid_.dimensions; ++wall)
        flows.at(wall) = solver_.flow_through(wall);
      add_change(1, current_.data());
    });
  }

  Summary summary() override {
    const InLayers<SummariseCell<double>> own{
        {grid_, current_.data()}, grid_.last_axis(), slab_.own_layers()};
    return slab_.total(sum_over_cells(backend_, grid_, own));
  }

  std::vector<double> values_at(const std::vector<Cell>& cells) override {
    std::vector<Cell> held(cells.size());
    std::ranges::transform(cells, held.begin(),
                           [&](const Cell& cell) { return slab_.find(cell).value_or(Cell{}); });
    std::vector<double> values = Base::values_at(held);
    for (std::size_t k = 0; k < cells.size(); ++k) {
      if (!slab_.find(cells[k])) values[k] = -0.0;
    }
    slab_.ranks().add_up(values);
    return values;
  }

  Field field() override { return this->field_of(slab_.own_layers()); }

  std::optional<Convergence> convergence() const override { return convergence_; }

  Powers powers(double time) override {
    Powers found = powers_of(current_.data(), time);
    if (steady_flows_) {
      found.walls = *steady_flows_;
      found.wall_rounding = 0;
    }
    return found;
  }

  Audit audit(const Timeline& times) override {
    const double now = times.after(0);
    Audit found{powers(now), slab_.total(medium(now).stored(current_.data())).net.value()};
    if (settings_.method == Method::steady) {
      found.imbalance =
          found.powers.gross == 0 ? 0 : std::abs(found.powers.net()) / found.powers.gross;
      return found;
    }
    const auto last = convergence_;
    try {
      found.imbalance = imbalance_of_step(now, times.dt);
    } catch (const RunError&) {
      found.imbalance = NAN;  // the step after the run's end need not be possible
    }
    convergence_ = last;
    return found;
  }

 private:
  using Buffer = typename Backend::template Buffer<double>;
  // Takes the time of the stage that has just been solved, and its weight in the step.
  using Observer = std::function<void(double, double)>;

  void exchange(double* field) {
    const Range own = slab_.own_layers();
    const std::ptrdiff_t layer = grid_.stride(grid_.last_axis());
    slab_.exchange(messenger_,
                   std::as_writable_bytes(std::span(field + own.begin * layer, own.size() * layer)),
                   layer * sizeof(double));
  }

  void add_change(double weight, double* result) {
    solver_.add_change(weight, result);
    exchange(result);
  }

  Powers powers_of(const double* field, double time) {
    Flows own = medium(time).flows(field, time);
    // Where a ring of slabs closes, the wall lies between a halo and the layer beside it.
    for (const int side : {0, 1}) {
      const int wall = 2 * grid_.last_axis() + side;
      const OwnPart part = slab_.own_part();
      if (slab_.is_cut(side) && part.owns(part.cell_beside(wall, 0)))
        own.walls.at(wall) = medium(time).inward(field, wall, 1, time);
    }
    return slab_.total(own).template in_watts<double>(grid_.volume());
  }

  Equation equation_at(double time, double rate) {
    return {medium(time).at(time), medium(time).capacities(), rate};
  }

  void solve(const Equation& equation, const double* base, double time) {
    if (std::exchange(assembled_rate_, equation.rate) != equation.rate || couplings_vary_) {
      solver_.assemble(equation);
    }
    const Convergence reached = solver_.solve(equation, base, time, [&] { pacer_.pause(); });
    convergence_ = convergence_ ? convergence_->worse(reached) : reached;
  }

  void take_step(double* field, double time, double dt, const Observer& observe) {
    for (const TimeStage& stage : implicit_stages) {
      const double then = time + stage.share * dt;
      solve(equation_at(then, 1 / (stage_length * dt)), field, then);
      if (observe) observe(then, stage.weight);
      add_change(stage.weight / stage_length, field);
    }
  }

  double imbalance_of_step(double time, double dt) {
    Buffer trial(this->grid_size());
    Buffer stage(this->grid_size());
    backend_.copy_rows(trial.data(), grid_.pitch, current_.data(), grid_.pitch, grid_.cells[0],
                       grid_.rows());
    Flow brought;
    pacer_.time([&] {
      take_step(trial.data(), time, dt, [&](double then, double weight) {
        add_change(1, stage.data());
        const Powers powers = powers_of(stage.data(), then);
        brought = brought + Flow{{weight * dt * powers.net()}, weight * dt * powers.gross};
      });
    });
    return this->imbalance(current_.data(), trial.data(), brought.net.value(), brought.gross,
                           slab_.ranks());
  }

  Slab slab_;
  AnyBackend messenger_;
  Pacer pacer_;
  RefinedSolver<Backend> solver_;
  bool couplings_vary_;
  double assembled_rate_ = -1;
  std::optional<std::array<double, most_walls>> steady_flows_;
  std::optional<Convergence> convergence_;
};

}  // namespace laplace::heat
