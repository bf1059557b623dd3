#pragma once

#include "sim/gravity/bodies.hpp"

namespace laplace::gravity {

// The least distance from the centre of mass within which half the mass lies; 0 with no mass.
double half_mass_radius(const Bodies& bodies);

}  // namespace laplace::gravity
