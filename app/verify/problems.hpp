// Problems with known answers. docs/verification.md says where each answer comes from.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sim/io/source.hpp"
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
  std::string_view name;
  std::vector<Check> checks;  // in the order of their times
  std::string scene{};  // as TOML, or else a built-in's name, which by default is the problem's
  io::Overrides settings{};

  // It passes over a kernel or a device of the user's that it cannot take.
  io::Source open(io::Overrides overrides) const;
};

std::span<const ReferenceProblem> reference_problems();

// What the files of problems share.

using Finder = std::function<double(Simulation&)>;
inline constexpr std::optional<double> at_the_end;

void run_to(Simulation& simulation, const TimeSettings& end);
Finder reading(const std::string& name);
Finder coordinate(int body, int axis);
gravity::Bodies bodies_of(Simulation& simulation);

std::vector<ReferenceProblem> general_heat_problems();
std::vector<ReferenceProblem> shape_problems();
// Of planets, encounters, fields and ensembles.
std::vector<ReferenceProblem> dynamics_problems();

}  // namespace laplace::app
