#include "sim/heat/general/slab_solver.hpp"

namespace laplace::heat {
namespace {

Lattice without_halos(Lattice held, const Slab& slab) {
  held.cells.at(held.dimensions - 1) = slab.own_layers().size();
  return held;
}

}  // namespace

SlabSolver::SlabSolver(const AnyBackend& backend, const Slab& slab, const Lattice& lattice,
                       int most_iterations, const std::function<void()>& pause)
    : slab_(slab), solver_(backend, without_halos(lattice, slab), most_iterations, pause, &slab) {
  if (!slab.ranks().are_several()) return;
  held_ = std::make_unique<StencilMatrix>(backend, lattice);
  right_ = x_ = solver_.matrix().diagonal;
}

void SlabSolver::copy_own_cells(const CellValues& held, CellValues& own) const {
  const std::ptrdiff_t size = slab_.own_cells().size();
  for (int field = 0; field < own.size() / size; ++field) {
    own.backend().copy(own.data() + field * size, held.data() + slab_.own_cells(field).begin,
                       size * sizeof(double));
  }
}

void SlabSolver::prepare(bool uses_aggregates) {
  if (!held_) return solver_.prepare(uses_aggregates);
  const std::vector<CellValues*> parts = held_->arrays();
  for (std::size_t k = 0; k < parts.size(); ++k)
    copy_own_cells(*parts[k], *solver_.matrix().arrays()[k]);
  solver_.prepare(false);
}

bool SlabSolver::solve(const CellValues& right, CellValues& x, double share) {
  if (!held_) return solver_.solve(right, x, share);
  copy_own_cells(right, right_);
  const bool has_converged = solver_.solve(right_, x_, share);
  const std::ptrdiff_t size = slab_.own_cells().size();
  for (int field = 0; field < x_.size() / size; ++field) {
    x.backend().copy(x.data() + slab_.own_cells(field).begin, x_.data() + field * size,
                     size * sizeof(double));
  }
  slab_.exchange(x);
  return has_converged;
}

}  // namespace laplace::heat
