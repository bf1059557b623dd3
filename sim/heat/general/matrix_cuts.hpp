// What a StencilSolver does at the cuts between ranks. Its arrays have only the rank's own cells.
#pragma once

#include "sim/heat/general/cut_loops.hpp"
#include "sim/heat/general/slab.hpp"

namespace laplace::heat {

// All ranks make the same calls.
class MatrixCuts {
 public:
  // No later lattice is larger than `finest`.
  MatrixCuts(const AnyBackend& backend, const Slab& slab, const Lattice& finest);

  // Adds `sign` times the neighbours' x times the couplings to them.
  void add_halos(const MatrixView& matrix, const CellValues& x, double sign, CellValues& result);
  void coarsen(const MatrixView& fine, const MatrixView& coarse);

  // The ranks' lattices, one after another.
  Lattice join(const Lattice& own) const;
  void gather(const CellValues& own, int fields, CellValues& whole) const;
  void take_own_part(const CellValues& whole, int fields, CellValues& own) const;

 private:
  // Sends the cells beside each cut from that side's array.
  void exchange(const Lattice& lattice, std::array<const double*, 2> values);
  const double* halo(const Lattice& lattice, int side) const;

  const Slab& slab_;
  std::vector<int> sides_;
  CellValues layers_;  // a halo, the two that are sent, and a halo
};

}  // namespace laplace::heat
