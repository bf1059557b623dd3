// Times the jobs of real shapes, once each.
#pragma once

#include <functional>

#include "sim/scene/scene_file.hpp"

namespace laplace {

struct ShapeTiming {
  std::string job;
  std::int64_t cells;
  std::string device;
  double seconds;
};

// The porous volume and the grid of the mesh have `side` cells along each axis. `compute` has
// overrides of [compute]. Throws InputError or RunError.
void time_shapes(int side, const io::Overrides& compute,
                 const std::function<void(const ShapeTiming&)>& report);

}  // namespace laplace
