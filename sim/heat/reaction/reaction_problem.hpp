// Fields with constant diffusivities and linear walls, as the sweeps need them.
#pragma once

#include "sim/core/expr/tape.hpp"
#include "sim/heat/general/slab.hpp"
#include "sim/heat/reaction/jacobian_bounds.hpp"

namespace laplace::heat {

// What comes in through a face is input − conductance · (the cell's value).
struct LinearFace {
  double input = 0;
  double conductance = 0;

  double inflow(double value) const { return input - conductance * value; }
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

  // The settings have simple reactions. Throws InputError.
  explicit ReactionProblem(const Slab& slab);

  JacobianBounds bound_slopes(std::span<const Bounds> of_cores) const;

  Grid grid;
  int fields;
  int order;
  std::vector<double> x;  // of the cells' centres
  std::vector<double> diffusivities;
  std::vector<double> diffusion_rates;  // see JacobianBounds::safe_rate
  // For each field. An insulated or periodic wall has no faces.
  std::vector<std::array<std::vector<LinearFace>, most_walls>> walls;
  std::vector<Expansion> reactions;
  std::vector<Slope> slopes;
  bool may_have_pole = false;  // see dives_below_zero
  Tape tape;
  int slope_cores = 0;  // the first of its outputs
};

}  // namespace laplace::heat
