// A tape as CUDA C++. Only operations and numbers go into it, never a user's text.
#pragma once

#include <span>
#include <string>

#include "sim/core/expr/tape.hpp"

namespace laplace {

// Statements on an array `double slot[tape_slots]`. They do what run_tape does.
std::string tape_as_cuda(std::span<const TapeStep> steps);

}  // namespace laplace
