// The stepper for what Settings::beyond_linear names. It runs on the CPU, in double precision.
#pragma once

#include "sim/heat/steppers/stepper.hpp"

namespace laplace::heat {

struct StepperSetup;

// These throw InputError for a value that makes no sense at the start.

std::unique_ptr<Stepper> make_general_stepper(const StepperSetup& setup);
// The explicit step at which no cell of that field overshoots, with a tenth to spare.
double safe_dt_at(const Settings& settings, const Field& field, double time);

}  // namespace laplace::heat
