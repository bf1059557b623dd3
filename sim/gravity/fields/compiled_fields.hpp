// The fields that are formulas, as a kernel that NVRTC compiles while Laplace runs.
#pragma once

#include "sim/gravity/body_loops.hpp"
#include "sim/gravity/fields/external_fields.hpp"

namespace laplace::gravity {

// Queues the adding of their accelerations at that time.
using AddFormulas = std::function<void(const BodyArrays&, ForceSum<double>* sums, double time)>;

// The CUDA C++ of that kernel.
std::string write_field_kernel(const ExternalFields& fields);

// Empty on the CPU or with no formulas, and also, with a note, where there is no NVRTC.
AddFormulas compile_fields(const ExternalFields& fields, const Launch& launch);

}  // namespace laplace::gravity
