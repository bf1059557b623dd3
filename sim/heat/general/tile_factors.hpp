// Incomplete LU factors, for each tile of a grid by itself. A tile is one thread's work: the whole
// grid on the CPU, and a few cells on a GPU. The couplings round a periodic axis are left out too.
//
// Fast reactions tie the fields of a cell together more than any face does, so a pivot is a block
// of all fields.
#pragma once

#include <utility>

#include "sim/heat/general/stencil_loops.hpp"

namespace laplace::heat {

// Gauss and Jordan's elimination in place, with the rows swapped for the largest pivot.
LAPLACE_PORTABLE void invert_block(double* block, int size) {
  const auto at = [&](int row, int column) -> double& { return block[row * size + column]; };
  std::array<int, most_fields> swapped_with{};
  for (int k = 0; k < size; ++k) {
    int& best = swapped_with[k] = k;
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
    for (int row = 0; row < size; ++row) std::swap(at(row, k), at(row, swapped_with[k]));
  }
}

struct TileFactors {
  MatrixView matrix;
  Cell tile;  // its size
  double* inverse_pivots;

  constexpr int tiles_along(int axis) const {
    return divide_up(matrix.lattice.cells[axis], tile[axis]);
  }
  constexpr int tiles() const { return tiles_along(0) * tiles_along(1) * tiles_along(2); }

  // Side 0 goes up through the lower factor, whose walls are the even ones, and side 1 back down.
  // visit(i, earlier) learns along which axes the tile has a cell before this one.
  template <class Visit>
  LAPLACE_PORTABLE void walk(int number, int side, const Visit& visit) const {
    const Lattice& lattice = matrix.lattice;
    const int row = number / tiles_along(0);
    const Cell first{number % tiles_along(0) * tile[0], row % tiles_along(1) * tile[1],
                     row / tiles_along(1) * tile[2]};
    Cell size{};
    for (int axis = 0; axis < 3; ++axis)
      size[axis] = std::min(tile[axis], lattice.cells[axis] - first[axis]);
    const auto at = [&](int axis, int k) {
      return first[axis] + (side == 0 ? k : size[axis] - 1 - k);
    };
    for (int z = 0; z < size[2]; ++z) {
      for (int y = 0; y < size[1]; ++y) {
        for (int x = 0; x < size[0]; ++x)
          visit(lattice.index({at(0, x), at(1, y), at(2, z)}), std::array{x > 0, y > 0, z > 0});
      }
    }
  }

  template <bool is_scalar>
  LAPLACE_PORTABLE void factorise(int number) const {
    const int fields = is_scalar ? 1 : matrix.lattice.fields;
    const int size = matrix.lattice.size();
    const std::ptrdiff_t entries = std::ptrdiff_t{fields} * fields;
    walk(number, 0, [&](int i, std::array<bool, 3> earlier) {
      double* block = inverse_pivots + i * entries;
      for (int entry = 0; entry < entries; ++entry) {
        const int a = entry / fields;
        const int b = entry % fields;
        double pivot = a == b ? matrix.diagonal[a * size + i] : -matrix.reaction[a][b * size + i];
        for (int wall = 0; wall < most_walls; wall += 2) {
          if (!earlier[wall / 2]) continue;
          const int j = i - matrix.lattice.stride(wall / 2);
          pivot -= matrix.coupling[wall][a * size + i] * matrix.coupling[wall + 1][b * size + j] *
                   inverse_pivots[j * entries + entry];
        }
        block[entry] = is_scalar ? 1 / pivot : pivot;
      }
      if (!is_scalar) invert_block(block, fields);
    });
  }

  // `right` may be x.
  template <bool is_scalar, int side>
  LAPLACE_PORTABLE void eliminate(int number, const double* right, double* x) const {
    const int fields = is_scalar ? 1 : matrix.lattice.fields;
    const int size = matrix.lattice.size();
    constexpr int first_axis = is_scalar ? 1 : 0;
    double last = 0;  // which spares the next cell a wait for memory
    walk(number, side, [&](int i, std::array<bool, 3> earlier) {
      std::array<double, is_scalar ? 1 : most_fields> sums{};
      for (int a = 0; a < fields; ++a) {
        const int own = a * size + i;
        if (side == 0) sums[a] = right[own];
        for (int axis = 2; axis >= first_axis; --axis) {
          if (earlier[axis])
            sums[a] += matrix.coupling[2 * axis + side][own] *
                       x[own + (2 * side - 1) * matrix.lattice.stride(axis)];
        }
      }
      const double* inverse = inverse_pivots + std::ptrdiff_t{i} * fields * fields;
      for (int a = 0; a < fields; ++a) {
        double value = side == 0 ? 0 : x[a * size + i];
        for (int b = 0; b < fields; ++b) value += inverse[a * fields + b] * sums[b];
        if (is_scalar && earlier[0]) value += *inverse * matrix.coupling[side][i] * last;
        x[a * size + i] = last = value;
      }
    });
  }
};

struct FactoriseTile {
  TileFactors factors;

  LAPLACE_PORTABLE void operator()(int tile) const {
    factors.matrix.lattice.fields == 1 ? factors.factorise<true>(tile)
                                       : factors.factorise<false>(tile);
  }
};

struct SolveTile {
  TileFactors factors;
  const double* right;
  double* x;

  template <bool is_scalar>
  LAPLACE_PORTABLE void solve(int tile) const {
    factors.eliminate<is_scalar, 0>(tile, right, x);
    factors.eliminate<is_scalar, 1>(tile, right, x);
  }
  LAPLACE_PORTABLE void operator()(int tile) const {
    factors.matrix.lattice.fields == 1 ? solve<true>(tile) : solve<false>(tile);
  }
};

}  // namespace laplace::heat
