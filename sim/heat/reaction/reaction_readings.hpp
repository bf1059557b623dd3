// The readings of a problem with simple formulas, and the reason why a step of it has failed.
#pragma once

#include "sim/heat/general/device_formula.hpp"
#include "sim/heat/reaction/field_reader.hpp"
#include "sim/heat/reaction/reaction_problem.hpp"
#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

template <class Real>
class ReactionReadings {
 public:
  using Values = DeviceArray<Real>;

  // The arguments outlive it.
  ReactionReadings(const ReactionProblem& problem, const Slab& slab, const AnyBackend& backend);

  // All ranks call these two. Only a temperature has the power of its source. A formula that is bad
  // `before` a step is named rather than one that is bad `after` it.
  Powers powers(const Values& values, int field, double time) const;
  std::string find_fault(const Values& before, const Values& after, double time) const;

  // In W/m², into one of the rank's own cells.
  double inflow(const Values& values, int field, int wall, const Cell& cell) const;

 private:
  struct Unknown {
    DeviceFormula conductivity, source;
    std::array<DeviceArray<LinearFace>, most_walls> walls{};
  };

  FieldReader<Real> reader(const Values& values, int field, double time) const;
  FindInflow<Real> inflows(const Values& values, int field, int wall) const;
  std::string find_own_fault(const Values& state, const Values& before, double time) const;
  std::string describe(const Values& values, int i) const;

  const ReactionProblem& problem_;
  const Slab& slab_;
  const AnyBackend& backend_;
  std::vector<Unknown> unknowns_;
};

}  // namespace laplace::heat
