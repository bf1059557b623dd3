// A problem with simple formulas, as the sweeps need it. The temperature counts as a field, and its
// source as a reaction.
#pragma once

#include "sim/core/expr/batch_formula.hpp"
#include "sim/core/timeline.hpp"
#include "sim/heat/general/slab.hpp"
#include "sim/heat/generated/arguments.hpp"
#include "sim/heat/reaction/jacobian_bounds.hpp"

namespace laplace::heat {

using FieldBounds = std::array<Bounds, most_fields>;

struct SweepResult {
  JacobianBounds slopes;         // in all the states that a stage began from
  FieldBounds conductivities{};  // in those and the last, if they vary
  bool is_finite = true;
  // At the start, and after any stage. Only where there may be a pole.
  FieldBounds before{}, after{};

  SweepResult operator+(const SweepResult& other) const;
};

struct ReactionProblem {
  // scale · core + own · (its field) + offset, of which only the core is left to the tape.
  struct Expansion {
    int core;  // its number among the tape's outputs
    double scale;
    double own;
    double offset;
  };

  // A derivative of one field's reaction.
  struct Slope {
    int field;
    int by;
    Expansion value;
  };

  struct Unknown {
    // In these two, the field stands for the temperature.
    BatchFormula conductivity;
    BatchFormula source;
    std::string conductivity_key, source_key;
    // An insulated or periodic wall has no faces.
    std::array<std::vector<LinearFace>, most_walls> walls{};
    std::array<LinearFace, most_walls> stiffest_faces{};  // on any rank
    double conductivity_at_walls = 0;                     // the greatest at those that are held
    bool reacts = false;
    Expansion reaction{};
  };

  // The settings have simple formulas. Throws InputError.
  explicit ReactionProblem(const Slab& slab);

  template <class Real>
  StageFactors<Real> factors(int field, double dt) const;
  // From what comes in through a face to what a cell gains.
  double wall_scale(int axis, double dt) const { return dt / (grid.spacing[axis] * capacity); }

  // A sweep watches the slopes' cores, the conductivities if they vary, and where there may be a
  // pole, the fields before and the fields after.
  int count_watched() const {
    return slope_cores + fields * ((conducts_variably ? 1 : 0) + (may_have_pole ? 2 : 0));
  }
  SweepResult result_from(std::span<const Bounds> watched, bool is_finite) const;
  // One over the longest safe step. It is infinite after a value that makes no sense.
  double safe_rate(const SweepResult& result) const;

  Grid grid;
  int fields;
  int order;
  double capacity;
  std::vector<double> x;  // of the cells' centres
  std::vector<Unknown> unknowns;
  std::vector<Slope> slopes;
  bool conducts_variably = false;  // for any field
  bool may_have_pole = false;      // see dives_below_zero
  Tape tape;
  int slope_cores = 0;  // the first of its outputs
  Tape conductivities;  // of each field

 private:
  Cell whole_cells_;
};

}  // namespace laplace::heat
