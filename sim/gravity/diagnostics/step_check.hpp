// Whether a fixed step follows the orbits and the close passes. The energy error cannot tell: it
// is blind to precession, to tracers, and to light bodies in the field of a heavy one.
#pragma once

#include <optional>
#include <string>

#include "sim/gravity/settings.hpp"

namespace laplace::gravity {

inline constexpr std::string_view use_another_integrator =
    "--set gravity.integrator=auto (for a few bodies, gravity.integrator=ias15)";

struct StepPlan {
  double dt = 0;
  double elapsed = 0;    // at this dt
  double remaining = 0;  // until the run's end, if it has one
};

struct StepCheck {
  std::optional<std::string> warning;
  // A close pass that this check has not seen may come so soon; infinite if none could matter.
  double valid_for = 0;
};

// Of many bodies it looks at a sample, which differs with `seed`.
StepCheck check_step(const Bodies& bodies, Law law, const IntegratorInfo& integrator,
                     const StepPlan& plan, std::uint64_t seed);
StepCheck check_step(const BodySample& sample, Law law, const IntegratorInfo& integrator,
                     const StepPlan& plan, std::uint64_t seed);

}  // namespace laplace::gravity
