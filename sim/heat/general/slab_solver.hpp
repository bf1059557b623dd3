// A StencilSolver for arrays that have a slab's halos. For a single rank it adds nothing.
#pragma once

#include "sim/heat/general/stencil_solver.hpp"

namespace laplace::heat {

class SlabSolver {
 public:
  // The lattice is that of the cells that are held. The slab outlives it.
  SlabSolver(const AnyBackend& backend, const Slab& slab, const Lattice& lattice,
             int most_iterations, const std::function<void()>& pause);

  // These are StencilSolver's. A halo's rows of the matrix are not used.
  StencilMatrix& matrix() { return held_ ? *held_ : solver_.matrix(); }
  void prepare(bool uses_aggregates);
  bool is_direct() const { return solver_.is_direct(); }
  bool solve(const CellValues& right, CellValues& x, double share);

 private:
  void copy_own_cells(const CellValues& held, CellValues& own) const;

  const Slab& slab_;
  StencilSolver solver_;
  std::unique_ptr<StencilMatrix> held_;
  CellValues right_, x_;
};

}  // namespace laplace::heat
