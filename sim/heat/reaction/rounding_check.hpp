// Whether single precision drops what the steps of simple formulas should add.
#pragma once

#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

// A warning, if rounding has moved a field visibly in the steps so far. `seen` has each field's
// extremes in the run, and `times` is of the steps to come.
std::optional<std::string> find_stall(Stepper& stepper, std::span<const Summary> seen,
                                      const Settings& settings, const Placement& placement,
                                      const Timeline& times);

}  // namespace laplace::heat
