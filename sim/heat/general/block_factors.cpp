// Fast reactions tie the fields of a cell together more than any face does, so they are solved for
// at once.
#include <cmath>
#include <span>
#include <utility>

#include "sim/core/expr/program.hpp"
#include "sim/heat/general/stencil_solver.hpp"

namespace laplace::heat {
namespace {

// Gauss and Jordan's elimination in place, with the rows swapped for the largest pivot.
void invert(std::span<double> block, int size) {
  const auto at = [&](int row, int column) -> double& { return block[row * size + column]; };
  std::array<int, most_fields> swapped_with{};
  for (int k = 0; k < size; ++k) {
    int& best = swapped_with.at(k) = k;
    for (int row = k + 1; row < size; ++row) {
      if (std::abs(at(row, k)) > std::abs(at(best, k))) best = row;
    }
    for (int column = 0; column < size; ++column) std::swap(at(k, column), at(best, column));
    const double inverse = 1 / std::exchange(at(k, k), 1);
    for (int column = 0; column < size; ++column) at(k, column) *= inverse;
    for (int row = 0; row < size; ++row) {
      if (row == k) continue;
      const double factor = std::exchange(at(row, k), 0);
      for (int column = 0; column < size; ++column) at(row, column) -= factor * at(k, column);
    }
  }
  for (int k = size - 1; k >= 0; --k) {
    for (int row = 0; row < size; ++row) std::swap(at(row, k), at(row, swapped_with.at(k)));
  }
}

// The cell before cell i on that wall's side, or -1. The couplings round a periodic axis are left
// out.
int neighbour_in_factor(const Lattice& lattice, int wall, int i) {
  const int axis = wall / 2;
  const int at = i / lattice.stride(axis) % lattice.cells[axis];
  if (at == wall % 2 * (lattice.cells[axis] - 1)) return -1;
  return wall % 2 == 0 ? i - lattice.stride(axis) : i + lattice.stride(axis);
}

// Side 0 is the lower factor's, and side 1 the upper's.
void eliminate_cell(const StencilMatrix& matrix, const double* inverse, int side, int i,
                    CellValues& x) {
  const Lattice& lattice = matrix.lattice;
  const int size = lattice.size();
  std::array<double, most_fields> sums{};
  for (int a = 0; side == 0 && a < lattice.fields; ++a) sums[a] = std::exchange(x[a * size + i], 0);
  for (int wall = side; wall < 2 * lattice.dimensions; wall += 2) {
    const int j = neighbour_in_factor(lattice, wall, i);
    for (int a = 0; j >= 0 && a < lattice.fields; ++a)
      sums[a] += matrix.coupling[wall][a * size + i] * x[a * size + j];
  }
  for (int a = 0; a < lattice.fields; ++a) {
    for (int b = 0; b < lattice.fields; ++b) x[a * size + i] += *inverse++ * sums[b];
  }
}

}  // namespace

void factorise_blocks(const StencilMatrix& matrix, CellValues& inverse_pivots) {
  const Lattice& lattice = matrix.lattice;
  const int fields = lattice.fields;
  const int size = lattice.size();
  const int entries = fields * fields;
  const auto block_of = [&](std::size_t i) {
    return std::span(inverse_pivots).subspan(i * entries, entries);
  };
  for (int i = 0; i < size; ++i) {
    const std::span block = block_of(i);
    for (int entry = 0; entry < entries; ++entry) {
      const auto [a, b] = std::div(entry, fields);
      block[entry] = a == b ? matrix.diagonal[a * size + i] : -matrix.reaction[a][b * size + i];
    }
    for (int wall = 0; wall < 2 * lattice.dimensions; wall += 2) {
      const int j = neighbour_in_factor(lattice, wall, i);
      for (int entry = 0; j >= 0 && entry < entries; ++entry) {
        const auto [a, b] = std::div(entry, fields);
        block[entry] -= matrix.coupling[wall][a * size + i] * block_of(j)[entry] *
                        matrix.coupling[wall + 1][b * size + j];
      }
    }
    invert(block, fields);
  }
}

void solve_block_factors(const StencilMatrix& matrix, const CellValues& inverse_pivots,
                         CellValues& x) {
  const int size = matrix.lattice.size();
  const std::size_t entries = inverse_pivots.size() / size;
  for (int i = 0; i < size; ++i) eliminate_cell(matrix, &inverse_pivots[i * entries], 0, i, x);
  for (int i = size - 1; i >= 0; --i) eliminate_cell(matrix, &inverse_pivots[i * entries], 1, i, x);
}

}  // namespace laplace::heat
