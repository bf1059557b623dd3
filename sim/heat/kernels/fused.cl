// Up to DEPTH steps for each trip to memory. A block runs up a strip of the
// grid, and each thread keeps four columns in registers: two rows of them at
// every step. A row that is read lets each step finish one more row.
//
// OpenCL 1.2 has no shuffles, so threads pass their outer columns to their
// neighbours through local memory. Each step spoils one more column at the
// strip's sides, so strips overlap by HALO columns.
#include "sim/heat/kernels/wall.cl"

typedef struct {
  int nx, ny;
  real rx, ry;
  Walls walls;
} Problem;

// The cell that stands for k, which may be past either end of its axis.
int inside(int k, int count, bool wraps) {
  return wraps ? (k % count + count) % count : clamp(k, 0, count - 1);
}

real4 load(global const real* in, long pitch, Problem p, int x, int y,
           bool is_clear) {
  if (is_clear) return *(global const real4*)(in + y * pitch + x);
  global const real* row = in + inside(y, p.ny, WRAPS_Y) * pitch;
  if (x >= 0 && x + 3 < p.nx) return *(global const real4*)(row + x);
  return (real4)(row[inside(x, p.nx, WRAPS_X)],
                 row[inside(x + 1, p.nx, WRAPS_X)],
                 row[inside(x + 2, p.nx, WRAPS_X)],
                 row[inside(x + 3, p.nx, WRAPS_X)]);
}

real4 end_ghosts(GhostCells wall, global const real* values, Problem p,
                 real4 centre, int x) {
  return (real4)(ghost(wall, values, centre.x, inside(x, p.nx, WRAPS_X)),
                 ghost(wall, values, centre.y, inside(x + 1, p.nx, WRAPS_X)),
                 ghost(wall, values, centre.z, inside(x + 2, p.nx, WRAPS_X)),
                 ghost(wall, values, centre.w, inside(x + 3, p.nx, WRAPS_X)));
}

// One step of the four cells from (x, y), between those at `left` and `right`.
real4 advance(Problem p, global const real* values, int x, int y, real4 south,
              real4 centre, real4 north, real left, real right, bool is_clear) {
  real4 west = (real4)(left, centre.xyz);
  real4 east = (real4)(centre.yzw, right);
  if (!is_clear && !WRAPS_X && (x == 0 || x + 4 >= p.nx)) {
    const int along = inside(y, p.ny, WRAPS_Y);
    const GhostCells wall = p.walls.right;
    if (x == 0) west.x = ghost(p.walls.left, values, centre.x, along);
    if (x + 1 == p.nx) east.x = ghost(wall, values, centre.x, along);
    if (x + 2 == p.nx) east.y = ghost(wall, values, centre.y, along);
    if (x + 3 == p.nx) east.z = ghost(wall, values, centre.z, along);
    if (x + 4 == p.nx) east.w = ghost(wall, values, centre.w, along);
  }
  if (!is_clear && !WRAPS_Y) {
    if (y == 0) south = end_ghosts(p.walls.bottom, values, p, centre, x);
    if (y == p.ny - 1) north = end_ghosts(p.walls.top, values, p, centre, x);
  }
  const real4 across = west + east;
  const real4 along = south + north;
  if (IS_SQUARE)
    return fma((real4)p.rx, fma((real4)-4, centre, across + along), centre);
  return fma((real4)p.rx, fma((real4)-2, centre, across),
             fma((real4)p.ry, fma((real4)-2, centre, along), centre));
}

// The first and the last column of each thread, at each step. A row's turn
// writes one half while it reads the other, so one barrier is enough.
typedef struct {
  real first[2][DEPTH][BLOCK + 1];
  real last[2][DEPTH][BLOCK + 1];
} Edges;

// Writes the rows from `begin` to `end`. Away from all walls it is clear.
__attribute__((always_inline)) void run_strip(
    global const real* in, global real* out, long pitch, Problem p,
    global const real* values, int steps, int x, int begin, int end,
    local Edges* edges, bool is_clear) {
  const int t = get_local_id(0);
  const bool writes = 4 * t >= HALO && 4 * t < 4 * BLOCK - HALO && x < p.nx;
  real4 south[DEPTH], centre[DEPTH];
#pragma unroll
  for (int s = 0; s < DEPTH; ++s) south[s] = centre[s] = 0;
  real4 next = load(in, pitch, p, x, begin - DEPTH, is_clear);
  real4 after = load(in, pitch, p, x, begin - DEPTH + 1, is_clear);
#pragma unroll 2
  for (int y = begin - DEPTH; y < end + DEPTH; ++y) {
    // Rows are asked for two turns ahead, to hide the wait for memory.
    real4 north = next;
    next = after;
    after = load(in, pitch, p, x, y + 2, is_clear);
    const int half_now = y & 1;
#pragma unroll
    for (int s = 0; s < DEPTH; ++s) {
      edges->first[half_now][s][t] = north.x;
      edges->last[half_now][s][t + 1] = north.w;
      real4 stepped = centre[s];
      if (is_clear || s < steps) {
        stepped = advance(p, values, x, y - s - 1, south[s], centre[s], north,
                          edges->last[1 - half_now][s][t],
                          edges->first[1 - half_now][s][t + 1], is_clear);
      }
      south[s] = centre[s];
      centre[s] = north;
      north = stepped;
    }
    // Rows are padded to whole vectors.
    if (writes && y - DEPTH >= begin)
      *(global real4*)(out + (y - DEPTH) * pitch + x) = north;
    barrier(CLK_LOCAL_MEM_FENCE);  // The next turn reads what this one wrote.
  }
}

// Takes `steps` steps, in strips of `height` rows.
kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void fused(
    global const real* restrict in, global real* restrict out, int nx, int ny,
    long pitch, real rx, real ry, Walls walls, global const real* values,
    int steps, int height) {
  local Edges edges;
  const Problem p = {nx, ny, rx, ry, walls};
  const int strip_x = get_group_id(0) * (4 * BLOCK - 2 * HALO) - HALO;
  const int x = strip_x + 4 * get_local_id(0);
  const int begin = get_global_offset(1) + get_group_id(1) * height;
  const int end = min(begin + height, ny);

  // What is read before it is written is never used, but could be slow to add.
  for (int t = get_local_id(0); t <= BLOCK; t += BLOCK) {
    for (int k = 0; k < 2 * DEPTH; ++k)
      edges.first[k % 2][k / 2][t] = edges.last[k % 2][k / 2][t] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (steps == DEPTH && strip_x >= 0 && strip_x + 4 * BLOCK <= nx &&
      begin >= DEPTH && end + DEPTH + 2 <= ny) {
    run_strip(in, out, pitch, p, values, steps, x, begin, end, &edges, true);
  } else {
    run_strip(in, out, pitch, p, values, steps, x, begin, end, &edges, false);
  }
}
