// Explicit steps of coupled fields for which Settings::has_simple_reactions holds.
#pragma once

#include "sim/heat/general/host_fields.hpp"

namespace laplace::heat {

// Throws InputError for a value that makes no sense at the start.
std::unique_ptr<HostStepper> make_reaction_stepper(const HostSetup& setup);

}  // namespace laplace::heat
