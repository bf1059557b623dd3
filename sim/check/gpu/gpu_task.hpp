// The child process's side of run_on_gpu.
#pragma once

#include "sim/check/exchange.hpp"

namespace laplace::check {

void run_gpu_task(const Job& job, const Reporter& reporter);

// These two serve OpenCL's task too.

// After one call to warm up, of enough calls for a fifth of a second.
double median_of_calls(const std::function<double()>& timed_call);
Finding finding_of_stray_write(const Case& call, const Parameter& array, bool past_end,
                               std::string_view where);

}  // namespace laplace::check
