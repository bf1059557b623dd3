// Several explicit steps of a band of layers, for one trip through memory.
//
// A layer is a row, or in 3D a plane. Each stage keeps its last layers, which is all that the
// next stage needs. The early stages reach past the band's ends, so bands need nothing of each
// other.
#pragma once

#include "sim/core/expr/row_tape.hpp"
#include "sim/heat/reaction/reaction_problem.hpp"
#include "sim/heat/reaction/row_loops.hpp"

namespace laplace::heat {

// A 1D grid is a single layer.
inline int layer_axis(const Grid& grid) {
  return std::max(grid.last_axis(), 1);
}

template <class Real>
class BandSweep {
 public:
  // The problem outlives it.
  BandSweep(const ReactionProblem& problem, Range layers, int most_steps);

  SweepResult run(const Real* in, Real* out, int stages, const Timeline& times);

 private:
  static constexpr int lanes = vector_bytes / sizeof(Real);
  struct alignas(vector_bytes) Vector {
    Real values[lanes];
  };

  int slot_of(int stage, int layer) const;
  // Of one field, or past those of a conductivity. It has a cell before its first, and one after
  // its last.
  Real* row(int stage, int layer, int field, int y);
  LaneBounds<Real>& before(int field) { return watched_.end()[field - 2 * problem_.fields]; }
  LaneBounds<Real>& after(int field) { return watched_.end()[field - problem_.fields]; }
  bool is_second_stage(int stage) const { return problem_.order == 2 && stage % 2 == 0; }
  Cell first_cell(int layer, int y) const;
  Range layers_at(int stages_left) const;
  void close_row(Real* values) const;
  void find_conductivities(int stage, int layer, int y);
  void load(const Real* in, int layer);
  void store(Real* out, int stage, int layer);
  void add_walls(int field, const Cell& first, const Real* from, Real* to, double dt) const;
  StageRun<Real> whole_row(int stage, int layer, int y);
  void update_row(int stage, int layer, int y, const Timeline& times);

  const ReactionProblem& problem_;
  Range layers_;
  int axis_;         // across the layers
  int rows_;         // in a layer
  int row_vectors_;  // from one row to the next
  int values_;       // of a cell
  std::ptrdiff_t field_stride_;
  RowTape<Real> tape_, conductivity_tape_;
  int most_stages_;
  std::vector<Vector> rings_;
  std::vector<StageFactors<Real>> factors_;  // of each field
  std::vector<LaneBounds<Real>> watched_;
  bool is_finite_ = true;
};

}  // namespace laplace::heat
