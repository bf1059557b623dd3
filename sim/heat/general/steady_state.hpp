// Newton's method finds some steady state, or none. Steps of backward Euler that grow ever longer
// find the one that the body would come to.
#pragma once

#include "sim/heat/general/newton.hpp"

namespace laplace::heat {

// Throws RunError.
void find_steady_state(Balance& balance, Newton& newton, CellValues& levels);

}  // namespace laplace::heat
