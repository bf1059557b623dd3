// What can be told by looking at the bodies.
#pragma once

#include <optional>
#include <string>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/engine.hpp"

namespace laplace::gravity {

// Throws InputError, naming the bodies, if two share a point and nothing softens their force.
void refuse_coincident_bodies(const Bodies& bodies, Law law);

// The InputError for a force pass that has left that body's sums not finite.
[[noreturn]] void refuse_infinite_force(const Bodies& bodies, int index);

// A round step that resolves the orbits of all but the innermost tenth of the bodies.
double suggest_dt(const Bodies& bodies, Law law);

std::string describe(const ForceError& error);
// "theta 0.5", or "force_error 0.0002".
std::string describe_opening(Law law);
// Both, with advice if theta does not suit the bodies' shape.
std::string describe_tree(Law law, const ForceError& error);

// Advice, for an exact sum so large that a tree would be ten times as fast.
std::optional<std::string> suggest_tree(const Bodies& bodies, const Placement& placement);

// Advice to use double precision, if floats would spoil the force on some body: a pair is too close
// for its distance from the centre, or a body is too far out for its pull to be represented.
std::optional<std::string> find_precision_warning(const Bodies& bodies, Law law);

// Of pairs of a place and a mass, which it reorders: the least place up to which there is so much.
double place_holding(std::vector<std::pair<double, double>>& shells, double mass);

// The least distance from the centre of mass within which half the mass lies; 0 with no mass.
// Several ranks each have a slab.
double half_mass_radius(const Bodies& bodies, const Ranks& ranks = Ranks::alone());

}  // namespace laplace::gravity
