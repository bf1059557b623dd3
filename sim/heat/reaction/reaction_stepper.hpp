// Explicit steps of a problem for which Settings::has_simple_formulas holds.
#pragma once

#include "sim/heat/general/slab_fields.hpp"

namespace laplace::heat {

// Throws InputError for a value that makes no sense at the start.
std::unique_ptr<FormulaStepper> make_reaction_stepper(const SlabSetup& setup);

}  // namespace laplace::heat
