// Checking a solution to an exercise, as `laplace check` does. See sim/check/check.hpp.
#pragma once

#include "sim/bench/machine.hpp"
#include "sim/check/check.hpp"

namespace laplace {

// Sets the request's `gpu` to a device that suits its solution, if the machine has one. Throws
// InputError if one that was asked for does not suit it.
void choose_device_for_check(check::Request& request, const Machine& machine);

// check::check(), and then on a GPU what Laplace's own kernels and the GPU's limits make of the
// same size. That takes a few seconds more.
check::Report check_solution(const check::Exercise& exercise, const check::Request& request);

// Those for a rate that was measured on that GPU. Throws InputError or RunError.
std::vector<check::Yardstick> measure_yardsticks(const check::Exercise& exercise,
                                                 const check::Rate& rate, const Device& gpu);

}  // namespace laplace
