// Between OpenCL C and the CUDA that the checker knows.
#pragma once

#include "sim/check/contract.hpp"

namespace laplace::check {

struct Dialect {
  std::string text;
  // The first barrier that leaves local memory unfenced, which CUDA cannot express; 0 if none.
  int unfenced_line = 0;
};

// Rewrites what needs more than opencl_words.hpp. Every line keeps its number.
Dialect opencl_as_cuda(std::string_view text, bool gives_local_memory);

// Puts OpenCL's names in place of CUDA's, in the messages and hints.
void reword_for_opencl(std::vector<Finding>& findings);

std::string opencl_declaration_of(const Signature& signature);

}  // namespace laplace::check
