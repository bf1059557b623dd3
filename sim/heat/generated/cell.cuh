// A cell, as a generated formula sees it.
#pragma once

#include "sim/heat/generated/arguments.hpp"

using Grid = laplace::heat::KernelGrid<Real>;

struct Cell {
  const Grid& grid;
  int at[3];
  Real place[3];
  const Real* values;  // of the fields

  __device__ Real x() const { return place[0]; }
  __device__ Real y() const { return place[1]; }
  __device__ Real z() const { return place[2]; }
  __device__ Real field(int k) const { return values[k]; }
  __device__ Real random(double seed) const {
    const auto exact = [&](int k) { return grid.exact_centres[k][at[k]]; };
    return static_cast<Real>(
        laplace::random_at(exact(0), exact(1), exact(2), seed));
  }

  __device__ long long index() const {
    return at[0] + grid.pitch * (at[1] + grid.cells[1] * at[2]);
  }
  // Among the faces of a wall across that axis.
  __device__ int face(int axis) const {
    const int inner = axis == 0 ? 1 : 0;
    return at[inner] + grid.cells[inner] * at[axis == 2 ? 1 : 2];
  }
};

// The compiler drops the loads of what no formula uses.
__device__ inline Cell cell_at(const Grid& grid, int x, int y, int z) {
  return {grid,
          {x, y, z},
          {__ldg(grid.centres[0] + x), __ldg(grid.centres[1] + y),
           __ldg(grid.centres[2] + z)}};
}
