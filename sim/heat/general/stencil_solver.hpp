// Linear systems on a grid that need not be symmetric: BiCGStab, preconditioned by a multigrid
// cycle that merges cells in pairs, or where that fails in aggregates, and smooths by an
// incomplete LU factorisation.
//
// Several ranks each coarsen and smooth their own layers, until those are one layer thick. All then
// get the whole of that small level, and go on alone.
#pragma once

#include <functional>

#include "sim/heat/general/matrix_cuts.hpp"
#include "sim/heat/general/tile_factors.hpp"
#include "sim/heat/solve/aggregation.hpp"

namespace laplace::heat {

// See MatrixView.
struct StencilMatrix {
  Lattice lattice;
  CellValues diagonal;
  std::array<CellValues, most_walls> coupling;
  std::array<CellValues, most_fields> reaction;

  StencilMatrix(const AnyBackend& backend, const Lattice& of);
  MatrixView view() const;
  // All its arrays, in one order.
  std::vector<CellValues*> arrays();
  // With `right`, the result is that less the product.
  void multiply(const CellValues& x, CellValues& result, const double* right = nullptr) const;
};

class StencilSolver {
 public:
  // `pause` is called between iterations, and may throw. With a slab of several ranks, the lattice
  // is that of its own layers, and all ranks make the same calls.
  StencilSolver(const AnyBackend& backend, const Lattice& lattice, int most_iterations,
                std::function<void()> pause, const Slab* slab = nullptr);

  StencilMatrix& matrix() { return levels_[0].matrix; }
  // After the matrix has changed. Aggregates need one field, and a matrix that is nearly symmetric.
  void prepare(bool uses_aggregates);
  // Whether its answers are exact to rounding.
  bool is_direct() const {
    return depth_ == 1 && !aggregation_ && !cuts_ &&
           std::ranges::count(levels_[0].matrix.lattice.wraps, true) == 0;
  }
  // Returns whether the residual has fallen to that share. x has its size already.
  bool solve(const CellValues& right, CellValues& x, double share);

 private:
  struct Level {
    StencilMatrix matrix;
    CellValues inverse_pivots;  // with several fields, a square block for each cell
    CellValues right, x, residual;
  };

  void add_level(const Lattice& lattice);
  std::vector<Lattice> plan_levels() const;
  TileFactors factors_of(const Level& level) const;
  void multiply(const StencilMatrix& matrix, const CellValues& x, CellValues& result,
                const double* right = nullptr);
  void prepare_whole();
  void cycle(std::size_t depth, const CellValues& right, CellValues& x);

  const AnyBackend& backend_;
  const Ranks& ranks_;
  std::unique_ptr<MatrixCuts> cuts_;
  std::unique_ptr<StencilSolver> whole_;  // takes the last level's place
  std::vector<Level> levels_;
  std::size_t depth_ = 1;                   // of those that are in use
  std::optional<Aggregation> aggregation_;  // in place of the coarse levels
  CellValues correction_;
  CellValues residual_, direction_, image_, smoothed_, second_image_;
  int most_iterations_;
  std::function<void()> pause_;
};

}  // namespace laplace::heat
