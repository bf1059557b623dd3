// Looks over the bodies before a run.
#pragma once

#include "sim/gravity/engine.hpp"

namespace laplace::gravity {

// Throws InputError, naming the bodies, if two share a point and nothing softens their force.
void refuse_coincident_bodies(const Bodies& bodies, Law law);

// A round step that resolves the orbits of all but the innermost tenth of the bodies.
double suggest_dt(const Bodies& bodies, Law law);

std::string describe(const ForceError& error);

// Advice, for an exact sum so large that a tree would be ten times as fast.
std::optional<std::string> suggest_tree(const Bodies& bodies, const Placement& placement);

}  // namespace laplace::gravity
