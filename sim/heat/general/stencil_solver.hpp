// Linear systems on a grid that need not be symmetric: BiCGStab, preconditioned by a multigrid
// cycle that merges cells in pairs and smooths by an incomplete LU factorisation.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "sim/heat/problem/grid.hpp"

namespace laplace::heat {

using CellValues = std::vector<double>;  // row by row, with no gaps

struct Lattice {
  int dimensions;
  Cell cells;
  std::array<bool, 3> wraps;

  int count() const { return cells[0] * cells[1] * cells[2]; }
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

  template <class Visit>
  void for_each_in_row(int row, const Visit& visit) const {
    for (Cell cell{0, row % cells[1], row / cells[1]}; cell[0] < cells[0]; ++cell[0])
      visit(row * cells[0] + cell[0], cell);
  }
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int row = 0; row < cells[1] * cells[2]; ++row) for_each_in_row(row, visit);
  }
};

// Row i is diagonal[i] x[i], less coupling[wall][i] times the x beyond each face.
struct StencilMatrix {
  Lattice lattice;
  CellValues diagonal;
  std::array<CellValues, most_walls> coupling;

  explicit StencilMatrix(const Lattice& of);
  void multiply(const CellValues& x, CellValues& product) const;
};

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
    CellValues inverse_pivots, right, x, residual;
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
