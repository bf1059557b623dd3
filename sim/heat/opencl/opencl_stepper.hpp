#pragma once

#include "sim/heat/steppers/backend_field.hpp"

namespace laplace::heat {

// For explicit steps of a linear problem.
std::unique_ptr<Stepper> make_opencl_stepper(const StepperSetup& setup);

}  // namespace laplace::heat
