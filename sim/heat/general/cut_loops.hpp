// The loops that tie a rank's rows of a StencilMatrix to its neighbours'. A cut is a wall of the
// rank's own lattice, and the couplings through it lead to a halo.
#pragma once

#include "sim/heat/general/stencil_loops.hpp"

namespace laplace::heat {

// The cells beside one cut, field by field.
struct CutFaces {
  Lattice lattice;
  int side;

  constexpr int axis() const { return lattice.dimensions - 1; }
  constexpr int wall() const { return 2 * axis() + side; }
  constexpr int layer_size() const { return lattice.stride(axis()); }
  constexpr int count() const { return lattice.fields * layer_size(); }
  constexpr int cell(int face) const {
    return face / layer_size() * lattice.size() + side * (lattice.size() - layer_size()) +
           face % layer_size();
  }
};

struct CopyCutCell {
  CutFaces faces;
  const double* values;
  double* layer;

  LAPLACE_PORTABLE void operator()(int face) const { layer[face] = values[faces.cell(face)]; }
};

struct AddHalo {
  CutFaces faces;
  const double* coupling;
  const double* halo;
  double sign;
  double* result;

  LAPLACE_PORTABLE void operator()(int face) const {
    const int i = faces.cell(face);
    result[i] += sign * coupling[i] * halo[face];
  }
};

// What CoarsenRow does for any other face. Call after it, for the coarse faces.
struct CoarsenCut {
  CutFaces faces;
  MatrixView fine;
  MatrixView coarse;
  const double* opposite;  // the neighbour's couplings through the same fine faces

  LAPLACE_PORTABLE void operator()(int face) const {
    const int parent = faces.cell(face);
    const CutFaces fine_faces{fine.lattice, faces.side};
    const int layer = faces.side * (fine.lattice.cells[faces.axis()] - 1);
    const Coarsening levels{fine.lattice, coarse.lattice};
    levels.for_each_child(parent, coarse.lattice.cell_of(parent), [&](int i, const Cell& cell) {
      if (cell[faces.axis()] != layer) return;
      const int fine_face =
          fine.lattice.field_of(i) * fine_faces.layer_size() + i % fine_faces.layer_size();
      const double own = fine.coupling[faces.wall()][i];
      const double dropped =
          levels.merges(faces.axis()) == 1 ? std::min(own, opposite[fine_face]) / 2 : 0;
      coarse.diagonal[parent] -= dropped;
      coarse.coupling[faces.wall()][parent] += own - dropped;
    });
  }
};

}  // namespace laplace::heat
