// A StencilMatrix as a device sees it, and the loops of the multigrid cycle.
#pragma once

#include "sim/core/expr/program.hpp"
#include "sim/heat/general/lattice.hpp"

namespace laplace::heat {

// Row i is diagonal[i] x[i], less coupling[wall][i] times the x beyond each face. With several
// fields, a row of field a also loses reaction[a][j] x[j], for the j of each other field in its
// cell.
struct MatrixView {
  Lattice lattice;
  double* diagonal;
  std::array<double*, most_walls> coupling;
  std::array<double*, most_fields> reaction;
};

struct MultiplyRow {
  MatrixView matrix;
  const double* x;
  const double* right;  // if it is not null, the result is the residual
  double* result;

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    const Lattice& lattice = matrix.lattice;
    double sum = matrix.diagonal[i] * x[i];
    const auto take_off = [&](int wall) {
      if (const int j = lattice.beyond(wall, i, cell[wall / 2]); j >= 0)
        sum -= matrix.coupling[wall][i] * x[j];
    };
    // Written out, so that each wall's number is a constant.
    take_off(0), take_off(1);
    if (lattice.dimensions > 1) take_off(2), take_off(3);
    if (lattice.dimensions > 2) take_off(4), take_off(5);
    if (lattice.fields > 1) {
      const double* slopes = matrix.reaction[lattice.field_of(i)];
      for (int j = lattice.index(cell); j < lattice.count(); j += lattice.size())
        sum -= slopes[j] * x[j];
    }
    result[i] = right != nullptr ? right[i] - sum : sum;
  }
};

// Two levels, of which the coarse has merged cells in pairs along some axes.
struct Coarsening {
  Lattice fine, coarse;

  constexpr int merges(int axis) const { return fine.cells[axis] != coarse.cells[axis] ? 1 : 0; }
  constexpr int parent_of(int i, const Cell& cell) const {
    return fine.field_of(i) * coarse.size() +
           coarse.index({cell[0] >> merges(0), cell[1] >> merges(1), cell[2] >> merges(2)});
  }

  // Calls visit(i, cell).
  template <class Visit>
  LAPLACE_PORTABLE void for_each_child(int parent, const Cell& place, const Visit& visit) const {
    const int first = coarse.field_of(parent) * fine.size();
    const auto begin = [&](int axis) { return place[axis] << merges(axis); };
    const auto end = [&](int axis) {
      return std::min((place[axis] + 1) << merges(axis), fine.cells[axis]);
    };
    for (int z = begin(2); z < end(2); ++z) {
      for (int y = begin(1); y < end(1); ++y) {
        for (int x = begin(0); x < end(0); ++x) visit(first + fine.index({x, y, z}), Cell{x, y, z});
      }
    }
  }
};

// A coarse row is the sum of its cells' rows. But along an axis that merges, coarse cells are twice
// as far apart, so what a face conducts alike both ways is halved.
struct CoarsenRow {
  MatrixView fine;
  MatrixView coarse;

  LAPLACE_PORTABLE void operator()(int parent, const Cell& place) const {
    const Lattice& lattice = fine.lattice;
    const int reactions = lattice.fields > 1 ? lattice.fields : 0;
    coarse.diagonal[parent] = 0;
    for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) coarse.coupling[wall][parent] = 0;
    for (int field = 0; field < reactions; ++field) coarse.reaction[field][parent] = 0;
    const Coarsening levels{lattice, coarse.lattice};
    levels.for_each_child(parent, place, [&](int i, const Cell& cell) {
      for (int field = 0; field < reactions; ++field)
        coarse.reaction[field][parent] += fine.reaction[field][i];
      coarse.diagonal[parent] += fine.diagonal[i];
      for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
        const int at = cell[wall / 2];
        const int j = lattice.beyond(wall, i, at);
        if (j < 0) continue;
        const double own = fine.coupling[wall][i];
        const bool is_inner = (at + (j - i) / lattice.stride(wall / 2)) / 2 == at / 2;
        double dropped = is_inner ? own : std::min(own, fine.coupling[wall ^ 1][j]) / 2;
        if (levels.merges(wall / 2) == 0) dropped = 0;
        coarse.diagonal[parent] -= dropped;
        coarse.coupling[wall][parent] += own - dropped;
      }
    });
  }
};

struct RestrictCell {
  Coarsening levels;
  const double* from;
  double* to;

  LAPLACE_PORTABLE void operator()(int parent, const Cell& place) const {
    double sum = 0;
    levels.for_each_child(parent, place, [&](int i, const Cell& /*cell*/) { sum += from[i]; });
    to[parent] = sum;
  }
};

struct ProlongCell {
  Coarsening levels;
  const double* from;
  double* to;

  LAPLACE_PORTABLE void operator()(int i, const Cell& cell) const {
    to[i] += from[levels.parent_of(i, cell)];
  }
};

}  // namespace laplace::heat
