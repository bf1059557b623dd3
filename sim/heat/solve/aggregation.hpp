// The coarse levels of a multigrid cycle that follows the conductivities, and so holds at any
// contrast. A coarse node is a well connected part of a block of cells, and a block may have
// several.
#pragma once

#include <memory>

#include "sim/device/kernel.hpp"
#include "sim/heat/solve/level.hpp"

namespace laplace::heat {

struct MatrixView;

class Aggregation {
 public:
  // It works in the launch's stream.
  explicit Aggregation(const Launch& launch);
  ~Aggregation();

  // After the operator has changed. The level has under 2³¹ entries.
  void build(const Level& finest);
  // Adds to the level's solution a correction that is symmetric and positive in its residual.
  void correct(const Level& finest);

  // The same for a matrix that is nearly symmetric. The correction is 0 at first.
  void build(const MatrixView& finest);
  void correct(const MatrixView& finest, const double* residual, double* correction);

 private:
  class Levels;
  std::unique_ptr<Levels> levels_;
};

}  // namespace laplace::heat
