// What the OpenCL back end takes.
#pragma once

#include "sim/run/planning.hpp"

namespace laplace {

bool asks_for_opencl(const Scene& scene);

// What the scene has that the back end lacks, as "the implicit method"; empty if nothing.
std::string beyond_opencl(const Scene& scene);

// Why that GPU kernel cannot run the scene by OpenCL; empty if it can.
std::string why_unsuited_on_opencl(std::string_view kernel, const Scene& scene);

// Throws InputError if either of those is not empty.
void refuse_what_opencl_cannot(const Scene& scene);

// Why a scene that has left the device open had better keep to the CPU; empty if it need not.
std::string why_not_on(const Device& opencl_device, const Scene& scene);

// For a batch run that `auto` has put on the CPU.
std::optional<std::string> suggest_opencl(const Scene& scene, const Placement& placement);

}  // namespace laplace
