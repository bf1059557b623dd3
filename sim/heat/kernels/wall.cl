// All that a plain heat kernel in OpenCL needs to know. Only an fma() that is
// written out may be fused, so that every device gives the CPU's bits.
#pragma OPENCL FP_CONTRACT OFF

// Any wall acts as a ghost cell just outside the grid, as in wall.hpp. A struct
// cannot hold a pointer here, so it says where in an array its values are.
typedef struct {
  long first;
  long stride;
  real gain;
} GhostCells;

typedef struct {
  GhostCells left, right, bottom, top;
} Walls;

real ghost(GhostCells wall, global const real* values, real inside, int along) {
  return fma(wall.gain, inside, values[wall.first + along * wall.stride]);
}

// A cell's new temperature, where rx = D dt / dx².
real update(real rx, real ry, real centre, real west, real east, real south,
            real north) {
  const real across = west + east;
  const real along = south + north;
  if (rx == ry) return fma(rx, fma((real)-4, centre, across + along), centre);
  return fma(rx, fma((real)-2, centre, across),
             fma(ry, fma((real)-2, centre, along), centre));
}
