// The three ways to try a solution. Each runs it in a child process, so whatever it does is a
// finding, and no exception. The child gets no right answers.
#pragma once

#include <span>
#include <string>

#include "sim/check/contract.hpp"
#include "sim/device/device.hpp"

namespace laplace::check {

// Compiles it with the host's C++ compiler, and watches every access. Needs no GPU and no toolkit.
Outcome run_on_cpu(const Solution& solution, const Signature& signature,
                   std::span<const Case> cases, const Limits& limits);

// With `time_last`, the last case is also repeated between events.
Outcome run_on_gpu(const Solution& solution, const Signature& signature,
                   std::span<const Case> cases, const Limits& limits, const Device& gpu,
                   bool time_last);

// That, or its twin for OpenCL.
Outcome run_on_device(const Solution& solution, const Signature& signature,
                      std::span<const Case> cases, const Limits& limits, const Device& device,
                      bool time_last);

// Appends a folder of .npy inputs and a folder for outputs to the command, once for each case.
Outcome run_command(std::span<const std::string> command, const Signature& signature,
                    std::span<const Case> cases, const Limits& limits);

}  // namespace laplace::check
