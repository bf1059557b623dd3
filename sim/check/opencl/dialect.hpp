// Between OpenCL C and the CUDA that the checker knows.
#pragma once

#include "sim/check/contract.hpp"

namespace laplace::check {

// Rewrites what needs more than opencl_words.hpp. Every line keeps its number.
std::string opencl_as_cuda(std::string_view text);

// Puts OpenCL's names in place of CUDA's, in the messages and hints.
void reword_for_opencl(std::vector<Finding>& findings);

std::string opencl_declaration_of(const Signature& signature);

}  // namespace laplace::check
