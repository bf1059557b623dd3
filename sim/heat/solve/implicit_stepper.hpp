// The implicit and steady methods, on any backend, in double precision.
#pragma once

#include "sim/heat/backend_field.hpp"
#include "sim/heat/solve/conjugate_gradients.hpp"
#include "sim/heat/solve/implicit_loops.hpp"

namespace laplace::heat {

// A step is a Runge-Kutta method of three backward Euler stages of γ dt each. With γ = 1 − √6/3 it
// is of second order and L-stable, and its amplification (1 + (1 − 3γ) z/2)² / (1 − γz)³ is never
// negative for a decaying mode, so none flips its sign from step to step.
inline constexpr double stage_share = 0.18350341907227397;
inline constexpr double stage_weight = (1 - stage_share) / 2;

// Throws RunError unless it has converged.
void require_convergence(const Convergence& reached, const Settings& settings, double time);

template <class Backend>
class ImplicitStepper final : public BackendField<Backend, double> {
  using Base = BackendField<Backend, double>;
  using Base::backend_, Base::current_, Base::grid_, Base::medium, Base::settings_;

 public:
  explicit ImplicitStepper(const StepperSetup& setup)
      : Base(setup),
        pacer_(backend_.make_stopwatch(), setup.pacing),
        multigrid_(backend_, grid_),
        solver_(backend_, multigrid_) {
    medium(setup.time);
    if (settings_.method != Method::steady) return;
    assemble(equation_at(0, 0));
    if (anchorage_ > 0) return;
    throw InputError(
        "this problem has no unique steady state, since no wall sets a temperature or convects: "
        "give one a temperature or a convection, or use method = \"implicit\"");
  }

  double advance(std::int64_t steps, const Timeline& times) override {
    if (settings_.method == Method::steady) return 0;
    return pacer_.time([&] {
      for (std::int64_t step = 0; step < steps; ++step) {
        convergence_ = {};
        take_step(current_.data(), times.after(step), times.dt, {});
      }
    });
  }

  void settle() override {
    convergence_ = {};
    pacer_.time([&] {
      add_change(current_.data(), solve(equation_at(0, 0), current_.data(), 0), 1, current_.data());
    });
  }

  std::optional<Convergence> convergence() const override { return convergence_; }

  Audit audit(const Timeline& times) override {
    const double now = times.after(0);
    Audit found{medium(now).powers(current_.data(), now), medium(now).stored(current_.data()).net};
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
  // Takes a stage's base, the shift of its change, its time and its weight in the step.
  using Observer = std::function<void(const double*, double, double, double)>;

  Equation equation_at(double time, double rate) {
    return {medium(time).at(time), medium(time).capacities(), rate};
  }

  void assemble(const Equation& equation) {
    if (equation.rate == assembled_rate_ && !medium(0).couplings_vary()) return;
    backend_.for_each_cell(grid_.cells, Assemble{equation, multigrid_.finest()});
    multigrid_.coarsen();
    anchorage_ = sum_over_cells(backend_, grid_, Anchorage{equation});
    assembled_rate_ = equation.rate;
  }

  // Leaves the change from `base` as the solver's answer, and returns a shift for all of it, which
  // takes up the net heat that the solver's tolerance has left over.
  double solve(const Equation& equation, const double* base, double time) {
    assemble(equation);
    backend_.for_each_cell(grid_.cells, SetRightSide{equation.medium, base, multigrid_.finest()});
    const Convergence reached =
        solver_.solve(settings_.tolerance, settings_.max_iterations, [&] { pacer_.pause(); });
    require_convergence(reached, settings_, time);
    if (!convergence_ || reached.iterations >= convergence_->iterations) convergence_ = reached;
    return sum_over_cells(backend_, grid_,
                          Unaccounted{equation, multigrid_.finest(), base, solver_.answer()}) /
           anchorage_;
  }

  void add_change(const double* base, double shift, double weight, double* result) {
    backend_.for_each_cell(grid_.cells, AddChange{grid_, multigrid_.finest(), base,
                                                  solver_.answer(), shift, weight, result});
  }

  void take_step(double* field, double time, double dt, const Observer& observe) {
    for (int stage = 0; stage < 3; ++stage) {
      const double then = time + (stage == 2 ? 1 : stage_share + stage * stage_weight) * dt;
      const double weight = stage == 2 ? stage_share : stage_weight;
      const double shift = solve(equation_at(then, 1 / (stage_share * dt)), field, then);
      if (observe) observe(field, shift, then, weight);
      add_change(field, shift, weight / stage_share, field);
    }
  }

  double imbalance_of_step(double time, double dt) {
    Buffer trial(this->grid_size());
    Buffer stage(this->grid_size());
    backend_.copy_rows(trial.data(), grid_.pitch, current_.data(), grid_.pitch, grid_.cells[0],
                       grid_.rows());
    Flow brought;
    pacer_.time([&] {
      take_step(trial.data(), time, dt,
                [&](const double* base, double shift, double then, double weight) {
                  add_change(base, shift, 1, stage.data());
                  const Powers powers = medium(then).powers(stage.data(), then);
                  brought = brought + Flow{weight * dt * powers.net(), weight * dt * powers.gross};
                });
    });
    return this->imbalance(current_.data(), trial.data(), brought.net, brought.gross);
  }

  Pacer pacer_;
  Multigrid<Backend> multigrid_;
  ConjugateGradients<Backend> solver_;
  double assembled_rate_ = -1;
  double anchorage_ = 0;
  std::optional<Convergence> convergence_;
};

}  // namespace laplace::heat
