// Solves an Equation, and corrects the solution until its errors are proved to be small.
#pragma once

#include <utility>

#include "sim/heat/solve/conjugate_gradients.hpp"
#include "sim/heat/solve/error_bound.hpp"
#include "sim/heat/steppers/cell_loops.hpp"

namespace laplace::heat {

// Throws RunError unless it has converged.
void require_convergence(const Convergence& reached, const Settings& settings, double time);

// Whether the conductivities differ too widely for blocks of cells to stand for their cells.
bool has_high_contrast(const Settings& settings);

// For ErrorBound.
double corner_to_corner_resistance(const Settings& settings);

template <class Backend>
class RefinedSolver {
 public:
  // Fields have the slab's halos. With several ranks, all make the same calls.
  RefinedSolver(Backend& backend, const Slab& slab)
      : backend_(backend),
        slab_(slab),
        settings_(slab.settings()),
        grid_(settings_.grid()),
        resistance_(corner_to_corner_resistance(settings_)),
        multigrid_(backend, own_grid(), has_high_contrast(settings_), &slab),
        gradients_(backend, multigrid_),
        change_(multigrid_.make_array()) {}

  // Returns whether anything fixes the level of the temperatures.
  bool assemble(const Equation& equation) {
    Cell last{grid_.cells[0] - 1, grid_.cells[1] - 1, grid_.cells[2] - 1};
    last[grid_.last_axis()] = slab_.own_layers().end - 1;
    for_own_cells(Assemble{equation, level(), last});
    multigrid_.coarsen();
    row_sums_ = sum_over_own_cells(RowSum{equation});
    return row_sums_ > 0;
  }

  // Finds the change from `base`. `time` is for messages.
  Convergence solve(const Equation& equation, const double* base, double time,
                    const std::function<void()>& between_iterations) {
    for_own_cells(SetRightSide{equation.medium, base, level()});
    Convergence reached =
        gradients_.solve(settings_.tolerance, settings_.max_iterations, between_iterations);
    require_convergence(reached, settings_, time);
    // A shift of the whole field takes up the net heat that the tolerance has left over.
    const double unaccounted =
        sum_over_own_cells(Unaccounted{equation, level(), base, gradients_.answer()});
    for_own_cells(Shift{level(), gradients_.answer(), unaccounted / row_sums_, change_});
    solution_ = {equation, level(), base, change_, nullptr};
    refine(reached, between_iterations);
    return reached;
  }

  // result = base + weight · change. Once the result has replaced the base, the solution is gone.
  void add_change(double weight, double* result) {
    for_own_cells(AddChange{grid_, level(), solution_.base, change_,
                            applies_correction_ ? solution_.correction : nullptr, weight, result});
  }

  // In watts. It has the digits that a stored field loses.
  double flow_through(int wall) {
    const auto chunks =
        backend_.chunk_sums(divide_up<std::int64_t>(grid_.faces(wall / 2), chunk_size),
                            SolvedFlowThroughWall{solution_, slab_.own_part(), wall});
    return grid_.volume() * slab_.total(std::accumulate(chunks.begin(), chunks.end(), 0.0));
  }

 private:
  static constexpr int most_corrections = 6;
  static constexpr double worst_trusted_error = 1e-3;

  Grid own_grid() const {
    Grid own = grid_;
    own.cells[own.last_axis()] = slab_.own_layers().size();
    return own;
  }

  // The finest, for cells that count from the start of the halo.
  Level level() const {
    Level shifted = multigrid_.finest();
    shifted.first -= slab_.own_layers().begin * shifted.stride[grid_.last_axis()];
    return shifted;
  }

  template <class Body>
  void for_own_cells(const Body& body) {
    backend_.for_each_cell(own_grid().cells,
                           FromLayer<Body>{body, grid_.last_axis(), slab_.own_layers().begin});
  }

  template <class Term>
  auto sum_over_own_cells(const Term& term) {
    return slab_.total(sum_over_cells(backend_, grid_,
                                      InLayers<Term>{term, grid_.last_axis(), slab_.own_layers()}));
  }

  ErrorBound bound_error() {
    multigrid_.exchange(change_);
    if (solution_.correction != nullptr) multigrid_.exchange(gradients_.answer());
    return {sum_over_own_cells(MeasureDefect{solution_}), row_sums_, resistance_,
            settings_.method == Method::steady};
  }

  // Each round solves for the error of the last, from its true residual.
  void refine(Convergence& reached, const std::function<void()>& between_iterations) {
    const double wanted = std::min(1000 * settings_.tolerance, worst_trusted_error);
    double* correction = gradients_.answer();
    ErrorBound error = bound_error();
    int rounds = 0;
    for (; rounds < most_corrections && error.excess(wanted) > 1; ++rounds) {
      if (solution_.correction != nullptr) {
        for_own_cells(Accumulate{level(), std::exchange(solution_.correction, nullptr), change_});
        error = bound_error();
      }
      const double reduction = std::clamp(0.03 / error.excess(wanted), 1e-13, 0.01);
      const Convergence round =
          gradients_.solve(reduction, settings_.max_iterations, between_iterations);
      reached.iterations += round.iterations;
      if (!std::isfinite(round.residual)) break;
      solution_.correction = correction;
      bound_error();
      const double net = sum_over_own_cells(NetResidual{level()});
      for_own_cells(Shift{level(), correction, net / row_sums_, correction});
      error = bound_error();
      if (round.residual > reduction) break;
    }
    // A first solution that a correction only confirms stands, as users' references hold it.
    applies_correction_ = rounds > 1 || error.excess_of_correction(wanted / 10) > 1;
    reached.error_bound = error.kelvins() + (applies_correction_ ? 0 : error.largest_correction());
    reached.is_trusted = error.is_finite() && error.excess(worst_trusted_error) <= 1;
  }

  Backend& backend_;
  const Slab& slab_;
  const Settings& settings_;
  Grid grid_;
  double resistance_;
  Multigrid<Backend> multigrid_;
  ConjugateGradients<Backend> gradients_;
  double* change_;
  double row_sums_ = 0;
  Solution solution_{};
  bool applies_correction_ = false;
};

}  // namespace laplace::heat
