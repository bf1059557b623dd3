// One thread a cell. The block copies its cells, and a halo one cell wide,
// into local memory, so each is read from global memory once and not five
// times. The cache already did most of that, so expect no gain.
#include "sim/heat/kernels/wall.cl"

// One step. A row is `pitch` cells after the last.
kernel void tiled(global const real* in, global real* restrict out, int nx,
                  int ny, long pitch, real rx, real ry, Walls walls,
                  global const real* sides, global const real* ends,
                  local real* tile) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const bool has_cell = x < nx && y < ny;
  const long i = y * pitch + x;

  const int tx = get_local_id(0), width = get_local_size(0);
  const int ty = get_local_id(1), height = get_local_size(1);
  const int row = width + 2;
  const int t = (ty + 1) * row + tx + 1;
  if (has_cell) {
    const real own = tile[t] = in[i];
    if (tx == 0)
      tile[t - 1] = x > 0 ? in[i - 1] : ghost(walls.left, sides, own, y);
    if (tx == width - 1 || x == nx - 1)
      tile[t + 1] = x < nx - 1 ? in[i + 1] : ghost(walls.right, sides, own, y);
    if (ty == 0)
      tile[t - row] = y > 0 ? in[i - pitch] : ghost(walls.bottom, ends, own, x);
    if (ty == height - 1 || y == ny - 1)
      tile[t + row] =
          y < ny - 1 ? in[i + pitch] : ghost(walls.top, ends, own, x);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // Nobody reads the tile until it is whole.
  if (!has_cell) return;

  out[i] = update(rx, ry, tile[t], tile[t - 1], tile[t + 1], tile[t - row],
                  tile[t + row]);
}
