#pragma once

#include <string>
#include <vector>

#include "sim/device/ranks.hpp"

namespace laplace {

// Which rows `laplace bench` is asked for. Empty text means that the option was not given.
struct BenchRequest {
  std::string problem;
  std::vector<std::string> kernels;
  std::string n;
  std::string model;
  std::string theta;
  std::string force_error;
  std::string cells;
  std::string block;
  std::string precision;
  std::string device;
  std::string threads;
  bool sweep = false;
  bool potential = false;
  bool divide = false;
  bool materials = false;
  bool heated = false;  // those, with a source and convective walls
  const Ranks* ranks = &Ranks::alone();
};

}  // namespace laplace
