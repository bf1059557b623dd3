// One thread a cell. Neighbouring threads sit side by side in a row, so each
// of their reads coalesces into one run of memory.
#include "sim/heat/kernels/wall.cl"

// One step. A row is `pitch` cells after the last.
kernel void direct(global const real* in, global real* restrict out, int nx,
                   int ny, long pitch, real rx, real ry, Walls walls,
                   global const real* sides, global const real* ends) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= nx || y >= ny) return;
  const long i = y * pitch + x;

  const real centre = in[i];
  real west = 0, east = 0, south = 0, north = 0;
  if (x > 0 && x < nx - 1 && y > 0 && y < ny - 1) {
    west = in[i - 1];
    east = in[i + 1];
    south = in[i - pitch];
    north = in[i + pitch];
  } else {  // Beside a wall.
    west = x > 0 ? in[i - 1] : ghost(walls.left, sides, centre, y);
    east = x < nx - 1 ? in[i + 1] : ghost(walls.right, sides, centre, y);
    south = y > 0 ? in[i - pitch] : ghost(walls.bottom, ends, centre, x);
    north = y < ny - 1 ? in[i + pitch] : ghost(walls.top, ends, centre, x);
  }
  out[i] = update(rx, ry, centre, west, east, south, north);
}
