// The sweeps of a problem with simple formulas, on the CPU or a GPU.
#pragma once

#include "sim/heat/generated/generated_sweep.hpp"
#include "sim/heat/reaction/reaction_problem.hpp"

namespace laplace::heat {

// Explicit stages on some device.
template <class Real>
class Sweeps {
 public:
  virtual ~Sweeps() = default;
  // The number of steps at once that is quickest.
  virtual int steps_in_pass() const = 0;
  // Steps a rank's own cells, and leaves `in` as it is. The result is of those, and perhaps others.
  virtual SweepResult run(const Real* in, Real* out, int stages, const Timeline& times) = 0;
};

// The most in a pass, and so the depth of a rank's halo. All ranks call it.
int count_most_stages(const Settings& settings, const Placement& placement);

// The arguments outlive them. Throws InputError.
template <class Real>
std::unique_ptr<Sweeps<Real>> make_sweeps(const ReactionProblem& problem, const Slab& slab,
                                          const AnyBackend& backend, int most_stages);

// For a GPU.
SweepCode write_sweep_code(const ReactionProblem& problem, Precision precision);

}  // namespace laplace::heat
