#pragma once

#include <span>

#include "sim/core/expr/program.hpp"

namespace laplace {

// A plain term at each of the x, with the rest of the place and the time from `row`. It has the
// bits of the stack machine, since unlike a tape it rearranges nothing.
void evaluate_along_x(const Term& term, std::span<const double> x, const Event& row,
                      double* values);

}  // namespace laplace
