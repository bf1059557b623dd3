// Linear systems on a grid that need not be symmetric: BiCGStab, preconditioned by a multigrid
// cycle that merges cells in pairs and smooths by an incomplete LU factorisation.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

using CellValues = std::vector<double>;  // row by row, with no gaps

struct Lattice {
  int dimensions;
  Cell cells;
  std::array<bool, 3> wraps;
  int fields = 1;  // indices count through one after another

  int size() const { return cells[0] * cells[1] * cells[2]; }
  int count() const { return fields * size(); }
  int rows() const { return fields * cells[1] * cells[2]; }
  int field_of(int i) const { return fields == 1 ? 0 : i / size(); }
  std::span<const double> part(const CellValues& values, int field) const {
    return std::span(values).subspan(std::size_t(field) * size(), size());
  }
  int stride(int axis) const {
    return axis == 0 ? 1 : (axis == 1 ? cells[0] : cells[0] * cells[1]);
  }
  int index(const Cell& cell) const { return cell[0] + cells[0] * (cell[1] + cells[1] * cell[2]); }

  // The cell beyond the face of cell i that looks towards a wall, or -1. `at` is i's place along
  // that axis.
  int beyond(int wall, int i, int at) const {
    const int axis = wall / 2;
    const int step = wall % 2 == 0 ? -stride(axis) : stride(axis);
    if (at != (wall % 2 == 0 ? 0 : cells[axis] - 1)) return i + step;
    return wraps[axis] ? i - step * (cells[axis] - 1) : -1;
  }

  Cell first_in_row(int row) const { return {0, row % cells[1], row / cells[1] % cells[2]}; }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int row = 0; row < rows(); ++row) {
      for (Cell cell = first_in_row(row); cell[0] < cells[0]; ++cell[0])
        visit(row * cells[0] + cell[0], cell);
    }
  }
};

// Row i is diagonal[i] x[i], less coupling[wall][i] times the x beyond each face. A row of field a
// also loses reaction[a][j] x[j], for the j of each other field in its cell.
struct StencilMatrix {
  Lattice lattice;
  CellValues diagonal;
  std::array<CellValues, most_walls> coupling;
  std::vector<CellValues> reaction;  // empty for a single field

  explicit StencilMatrix(const Lattice& of);
  void multiply(const CellValues& x, CellValues& product) const;
};

// The incomplete LU factors, for several fields. Their pivots are a block for each cell.
void factorise_blocks(const StencilMatrix& matrix, CellValues& inverse_pivots);
void solve_block_factors(const StencilMatrix& matrix, const CellValues& inverse_pivots,
                         CellValues& x);

class StencilSolver {
 public:
  // `pause` is called between iterations, and may throw.
  StencilSolver(const Lattice& lattice, int most_iterations, std::function<void()> pause);

  StencilMatrix& matrix() { return levels_[0].matrix; }
  // After the matrix has changed.
  void prepare();
  // Whether its answers are exact to rounding.
  bool is_direct() const { return levels_.size() == 1 && !levels_[0].matrix.lattice.wraps[0]; }
  // Returns whether the residual has fallen to that share.
  bool solve(const CellValues& right, CellValues& x, double share);

 private:
  struct Level {
    StencilMatrix matrix;
    CellValues inverse_pivots;  // with several fields, a square block for each cell
    CellValues right, x, residual;
  };

  static void factorise(Level& level);
  static void sweep_row(const Level& level, int row, int side, CellValues& x);
  static void solve_factors(const Level& level, CellValues& x);
  void cycle(std::size_t depth, const CellValues& right, CellValues& x);

  std::vector<Level> levels_;
  int most_iterations_;
  std::function<void()> pause_;
};

}  // namespace laplace::heat
