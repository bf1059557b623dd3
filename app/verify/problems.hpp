// Problems with known answers. docs/verification.md says where each answer comes from.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/run/planning.hpp"
#include "sim/run/simulation.hpp"

namespace laplace::app {

struct Check {
  std::string quantity;
  std::optional<double> time;  // by default, the scene's end
  std::function<double(Simulation&)> find;
  double expected = 0;
  double tolerance = 0;
};

struct ReferenceProblem {
  std::string_view name;      // of its built-in scene
  std::vector<Check> checks;  // in the order of their times
};

std::span<const ReferenceProblem> reference_problems();

}  // namespace laplace::app
