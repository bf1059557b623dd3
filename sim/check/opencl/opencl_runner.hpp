#pragma once

#include "sim/check/exchange.hpp"
#include "sim/device/device.hpp"

namespace laplace::check {

// As run_on_gpu.
Outcome run_on_opencl(const Solution& solution, const Signature& signature,
                      std::span<const Case> cases, const Limits& limits, const Device& device,
                      bool time_last);

// The child's side of that.
void run_opencl_task(const Job& job, const Reporter& reporter);

}  // namespace laplace::check
