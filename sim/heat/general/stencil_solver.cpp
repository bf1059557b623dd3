#include "sim/heat/general/stencil_solver.hpp"

#include <numeric>
#include <utility>

namespace laplace::heat {
namespace {

double inner_product(const CellValues& a, const CellValues& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void add_multiple(CellValues& to, double factor, const CellValues& of) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * of[i];
}

int parent_of(int i, const Cell& cell, const Lattice& fine, const Lattice& coarse) {
  return fine.field_of(i) * coarse.size() + coarse.index({cell[0] / 2, cell[1] / 2, cell[2] / 2});
}

// A coarse row is the sum of its cells' rows. But coarse cells are twice as far apart, so what a
// face conducts alike both ways is halved.
void coarsen(const StencilMatrix& fine, StencilMatrix& coarse) {
  std::ranges::fill(coarse.diagonal, 0);
  for (CellValues& couplings : coarse.coupling) std::ranges::fill(couplings, 0);
  for (CellValues& slopes : coarse.reaction) std::ranges::fill(slopes, 0);
  const Lattice& lattice = fine.lattice;
  lattice.for_each([&](int i, const Cell& cell) {
    const int parent = parent_of(i, cell, lattice, coarse.lattice);
    for (std::size_t field = 0; field < fine.reaction.size(); ++field)
      coarse.reaction[field][parent] += fine.reaction[field][i];
    coarse.diagonal[parent] += fine.diagonal[i];
    for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
      const int at = cell[wall / 2];
      const int j = lattice.beyond(wall, i, at);
      if (j < 0) continue;
      const double own = fine.coupling[wall][i];
      const bool is_inner = (at + (j - i) / lattice.stride(wall / 2)) / 2 == at / 2;
      const double dropped = is_inner ? own : std::min(own, fine.coupling[wall ^ 1][j]) / 2;
      coarse.diagonal[parent] -= dropped;
      coarse.coupling[wall][parent] += own - dropped;
    }
  });
}

}  // namespace

StencilMatrix::StencilMatrix(const Lattice& of) : lattice(of), diagonal(of.count()) {
  std::fill_n(coupling.begin(), 2 * of.dimensions, diagonal);
  if (of.fields > 1) reaction.assign(of.fields, diagonal);
}

void StencilMatrix::multiply(const CellValues& x, CellValues& product) const {
  const int length = lattice.cells[0];
  for (int row = 0; row < lattice.rows(); ++row) {
    const int first = row * length;
    const Cell place = lattice.first_in_row(row);
    for (int i = first; i < first + length; ++i) product[i] = diagonal[i] * x[i];
    // For consecutive cells whose neighbours are consecutive too. `at` is the first one's place.
    const auto take_off = [&](int wall, Range cells, int at) {
      const int beyond = lattice.beyond(wall, cells.begin, at);
      if (cells.size() == 0 || beyond < 0) return;
      const double* factors = &coupling[wall][cells.begin];
      const double* others = &x[beyond];
      double* sums = &product[cells.begin];
      for (int k = 0; k < cells.size(); ++k) sums[k] -= factors[k] * others[k];
    };
    take_off(0, {first, first + 1}, 0);
    take_off(0, {first + 1, first + length}, 1);
    take_off(1, {first, first + length - 1}, 0);
    take_off(1, {first + length - 1, first + length}, length - 1);
    for (int wall = 2; wall < 2 * lattice.dimensions; ++wall)
      take_off(wall, {first, first + length}, place[wall / 2]);
  }
  const int size = lattice.size();
  for (int field = 0; field < std::ssize(reaction); ++field) {
    for (int first = 0; first < lattice.count(); first += size) {
      for (int i = 0; i < size; ++i)
        product[field * size + i] -= reaction[field][first + i] * x[first + i];
    }
  }
}

StencilSolver::StencilSolver(const Lattice& lattice, int most_iterations,
                             std::function<void()> pause)
    : most_iterations_(most_iterations), pause_(std::move(pause)) {
  for (Lattice next = lattice;;
       next.cells = {(next.cells[0] + 1) / 2, (next.cells[1] + 1) / 2, (next.cells[2] + 1) / 2}) {
    const CellValues zeros(next.count());
    levels_.push_back(
        {StencilMatrix(next), CellValues(zeros.size() * next.fields), zeros, zeros, zeros});
    // The factors of a line are exact.
    if (next.dimensions == 1 || next.size() <= 2) return;
  }
}

// It leaves out the couplings round a periodic axis.
void StencilSolver::factorise(Level& level) {
  const StencilMatrix& matrix = level.matrix;
  if (matrix.lattice.fields > 1) return factorise_blocks(matrix, level.inverse_pivots);
  matrix.lattice.for_each([&](int i, const Cell& cell) {
    double pivot = matrix.diagonal[i];
    for (int wall = 0; wall < 2 * matrix.lattice.dimensions; wall += 2) {
      if (cell[wall / 2] == 0) continue;
      const int j = i - matrix.lattice.stride(wall / 2);
      pivot -= matrix.coupling[wall][i] * matrix.coupling[wall + 1][j] * level.inverse_pivots[j];
    }
    level.inverse_pivots[i] = 1 / pivot;
  });
}

// Side 0 goes up through the lower factor, whose walls are the even ones, and side 1 back down.
void StencilSolver::sweep_row(const Level& level, int row, int side, CellValues& x) {
  const Lattice& lattice = level.matrix.lattice;
  const int length = lattice.cells[0];
  const int step = side == 0 ? 1 : -1;
  const int first = row * length;
  const double* inverse = &level.inverse_pivots[first];
  double* own = &x[first];
  for (int k = 0; side == 0 && k < length; ++k) own[k] *= inverse[k];
  for (int axis = 1; axis < lattice.dimensions; ++axis) {
    const int at = axis == 1 ? row % lattice.cells[1] : row / lattice.cells[1];
    if (at == side * (lattice.cells[axis] - 1)) continue;
    const double* coupling = &level.matrix.coupling[2 * axis + side][first];
    const double* other = &x[first - step * lattice.stride(axis)];
    for (int k = 0; k < length; ++k) own[k] += inverse[k] * coupling[k] * other[k];
  }
  const double* coupling = &level.matrix.coupling[side][first];
  double last = own[side == 0 ? 0 : length - 1];
  for (int k = side * (length - 1) + step; k >= 0 && k < length; k += step)
    own[k] = last = own[k] + inverse[k] * coupling[k] * last;
}

void StencilSolver::solve_factors(const Level& level, CellValues& x) {
  if (level.matrix.lattice.fields > 1)
    return solve_block_factors(level.matrix, level.inverse_pivots, x);
  const int rows = level.matrix.lattice.rows();
  for (int row = 0; row < rows; ++row) sweep_row(level, row, 0, x);
  for (int row = rows - 1; row >= 0; --row) sweep_row(level, row, 1, x);
}

void StencilSolver::prepare() {
  for (std::size_t depth = 0; depth < levels_.size(); ++depth) {
    if (depth > 0) coarsen(levels_[depth - 1].matrix, levels_[depth].matrix);
    factorise(levels_[depth]);
  }
}

void StencilSolver::cycle(std::size_t depth, const CellValues& right, CellValues& x) {
  Level& level = levels_[depth];
  solve_factors(level, x = right);
  if (depth + 1 == levels_.size()) return;
  Level& coarse = levels_[depth + 1];
  const auto find_residual = [&] {
    level.matrix.multiply(x, level.residual);
    for (std::size_t i = 0; i < x.size(); ++i) level.residual[i] = right[i] - level.residual[i];
  };
  find_residual();
  std::ranges::fill(coarse.right, 0);
  level.matrix.lattice.for_each([&](int i, const Cell& cell) {
    coarse.right[parent_of(i, cell, level.matrix.lattice, coarse.matrix.lattice)] +=
        level.residual[i];
  });
  cycle(depth + 1, coarse.right, coarse.x);
  level.matrix.lattice.for_each([&](int i, const Cell& cell) {
    x[i] += coarse.x[parent_of(i, cell, level.matrix.lattice, coarse.matrix.lattice)];
  });
  find_residual();
  solve_factors(level, level.residual);
  add_multiple(x, 1, level.residual);
}

bool StencilSolver::solve(const CellValues& right, CellValues& x, double share) {
  if (is_direct()) return cycle(0, right, x), true;
  x.assign(right.size(), 0);
  CellValues residual = right;
  CellValues direction = x;
  CellValues image = x;
  CellValues smoothed = x;
  CellValues second_image = x;
  const double goal = share * share * inner_product(right, right);
  const auto is_done = [&] { return inner_product(residual, residual) <= goal; };
  double rho = 1;
  double alpha = 1;
  double omega = 1;
  for (int iteration = 0; iteration < most_iterations_ && std::isfinite(omega) && !is_done();
       ++iteration) {
    pause_();
    const double next = inner_product(right, residual);
    const double beta = next / std::exchange(rho, next) * alpha / omega;
    for (std::size_t i = 0; i < x.size(); ++i)
      direction[i] = residual[i] + beta * (direction[i] - omega * image[i]);
    cycle(0, direction, smoothed);
    matrix().multiply(smoothed, image);
    alpha = rho / inner_product(right, image);
    add_multiple(x, alpha, smoothed);
    add_multiple(residual, -alpha, image);
    if (is_done()) break;
    cycle(0, residual, smoothed);
    matrix().multiply(smoothed, second_image);
    omega = inner_product(second_image, residual) / inner_product(second_image, second_image);
    add_multiple(x, omega, smoothed);
    add_multiple(residual, -omega, second_image);
  }
  return is_done();
}

}  // namespace laplace::heat
