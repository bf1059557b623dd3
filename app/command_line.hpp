#pragma once

#include "sim/core/ranks.hpp"

namespace laplace::app {

// Parses the arguments, runs the command, and returns its exit status.
int run_command_line(int argc, char** argv, const Ranks& ranks);

}  // namespace laplace::app
