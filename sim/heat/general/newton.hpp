// Newton's method for one implicit stage, or for a steady state.
#pragma once

#include "sim/heat/general/balance.hpp"
#include "sim/heat/general/slab_solver.hpp"

namespace laplace::heat {

class Newton {
 public:
  // The balance outlives it. `pause` is called often, and may throw.
  Newton(Balance& balance, const Settings& settings, const std::function<void()>& pause);

  // Changes the levels until inertia · (enthalpy − base) is the heating. Throws BadValue if it
  // cannot.
  void solve(CellValues& levels, const CellValues& base, double inertia, double time);
  // The change of the levels that so much more heating would have made in the last solve.
  const CellValues& response_to(const CellValues& heating);

  Convergence convergence;

 private:
  // The largest moves in one field.
  struct Moves {
    double start = 0;  // the size of the field itself, before any
    double first = 0;
    double last = INFINITY;
    double now = 0;
  };

  // After an update of the balance. It makes that share of the moves.
  void move_levels(CellValues& levels, const CellValues& base, double inertia, double share);
  void note_sizes();
  // The largest move as a share of its field's range, if all are small enough.
  std::optional<double> final_residual(const CellValues& levels, double inertia) const;

  Balance& balance_;
  std::function<void()> pause_;
  SlabSolver solver_;
  double tolerance_;
  bool is_linear_;
  int most_iterations_;
  CellValues residual_, move_, before_;
  std::vector<Moves> moves_;
};

}  // namespace laplace::heat
