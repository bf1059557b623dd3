#pragma once

#include <optional>
#include <string>

#include "sim/gravity/bodies.hpp"
#include "sim/gravity/law.hpp"

namespace laplace::gravity {

// Advice to use double precision, if floats would spoil the force on some body: a pair is too close
// for its distance from the centre, or a body is too far out for its pull to be represented.
std::optional<std::string> find_float_trouble(const Bodies& bodies, Law law);

}  // namespace laplace::gravity
