// Whether single precision drops what the steps of coupled fields should add.
#pragma once

#include "sim/core/timeline.hpp"
#include "sim/heat/problem/field.hpp"

namespace laplace::heat {

// For each field, about how far rounding has moved it in the steps so far, as a mean over the
// cells. It is 0 where the loss is a small share of the change. `times` is of the steps to come.
std::vector<double> estimate_rounding_drift(const Field& fields, const Settings& settings,
                                            const Placement& placement, const Timeline& times);

}  // namespace laplace::heat
