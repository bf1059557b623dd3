// A copy of a Medium on an OpenCL device. The host evaluates all formulas.
#pragma once

#include "sim/device/opencl/program.hpp"
#include "sim/heat/problem/forcing.hpp"

namespace laplace::heat {

template <class Real>
class OpenClMedium {
 public:
  OpenClMedium(opencl::Queue& queue, const Settings& settings, const Medium<Real>& medium)
      : forcing_(settings), cells_(medium.grid.pitch * medium.grid.rows()) {
    const std::size_t pairs = medium.kinds * medium.kinds;
    const auto reals = [&](std::size_t count) {
      return opencl::Buffer(queue, count * sizeof(Real));
    };
    couplings = reals(3 * pairs);
    for (int axis = 0; axis < medium.grid.dimensions; ++axis)
      couplings.write(medium.couplings[axis], pairs, axis * pairs);
    inverse_capacities = reals(medium.kinds);
    inverse_capacities.write(medium.inverse_capacities, medium.kinds);
    regions = {queue, medium.regions != nullptr ? cells_ : 0};
    if (medium.regions != nullptr) regions.write(medium.regions, cells_);
    wall_couplings = reals(forcing_.faces);
    wall_values = reals(forcing_.faces);
    source = reals(medium.source != nullptr ? cells_ : 0);
    source_gains = reals(forcing_.sources.size());
    for (int wall = 0; wall < 2 * medium.grid.dimensions; ++wall) {
      wraps |= static_cast<int>(medium.grid.wraps[wall / 2]) << wall;
      coupled |= static_cast<int>(medium.walls[wall].coupling != nullptr) << wall;
      gives_heat |= static_cast<int>(medium.walls[wall].gives_heat) << wall;
    }
    copy_loads(medium, false);
  }

  bool varies() const { return forcing_.faces_or_gains_vary || forcing_.cells_vary; }
  // Copies what may have changed with the time.
  void update(const Medium<Real>& medium) { copy_loads(medium, true); }

  opencl::Buffer regions, couplings, inverse_capacities, wall_couplings, wall_values, source,
      source_gains;
  int wraps = 0;  // these three have a bit for each wall
  int coupled = 0;
  int gives_heat = 0;

 private:
  void copy_loads(const Medium<Real>& medium, bool only_varying) {
    for (int wall = 0; wall < 2 * medium.grid.dimensions; ++wall) {
      const WallProgram& program = forcing_.walls.at(wall);
      if (only_varying && !program.varies) continue;
      const WallFaces<Real>& faces = medium.walls[wall];
      wall_values.write(faces.value, medium.grid.faces(wall / 2), program.first_face);
      if (faces.coupling != nullptr && (!only_varying || forcing_.couplings_vary))
        wall_couplings.write(faces.coupling, medium.grid.faces(wall / 2), program.first_face);
    }
    if (medium.source == nullptr) return;
    if (!only_varying || forcing_.faces_or_gains_vary)
      source_gains.write(medium.source_gains, forcing_.sources.size());
    if (!only_varying || forcing_.cells_vary) source.write(medium.source, cells_);
  }

  Forcing forcing_;
  std::size_t cells_;
};

}  // namespace laplace::heat
