// Small loops over a grid.

// Sets `found` if a cell is not finite. A thread takes every so many rows.
kernel void find_non_finite(global const real* cells, int nx, int rows, long pitch,
                            global int* found) {
  const int x = get_global_id(0);
  bool are_finite = true;
  for (int row = get_global_id(1); x < nx && row < rows; row += get_global_size(1))
    are_finite = are_finite && isfinite(cells[row * pitch + x]);
  if (!are_finite) atomic_or(found, 1);
}

// The other two serve a user's kernel, whose grid has a ring of ghost cells.
kernel void copy_cells(int nx, global const real* from, long from_first, long from_pitch,
                       global real* to, long to_first, long to_pitch) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x < nx) to[to_first + y * to_pitch + x] = from[from_first + y * from_pitch + x];
}

// A ghost cell has the temperature at which a cell in its place would give the
// heat that the wall gives. The walls are along get_global_id(1).
kernel void fill_ghosts(int nx, int ny, global real* ringed, int wraps, int coupled,
                        global const real* wall_couplings, global const real* wall_values,
                        real coupling) {
  const int along = get_global_id(0);
  const int wall = get_global_id(1);
  const bool is_side = wall < 2;
  if (along >= (is_side ? ny : nx)) return;
  const long pitch = nx + 2;
  const long across = is_side ? 1 : pitch;
  const long low = pitch + 1 + along * (is_side ? pitch : 1);
  const long high = low + ((is_side ? nx : ny) - 1) * across;
  const long ghost = wall % 2 == 0 ? low - across : high + across;
  if (wraps >> wall & 1) {
    ringed[ghost] = ringed[wall % 2 == 0 ? high : low];
    return;
  }
  const real inside = ringed[wall % 2 == 0 ? low : high];
  const long face = along + (is_side ? wall * ny : 2 * ny + (wall - 2) * nx);
  const real inflow =
      coupled >> wall & 1 ? wall_couplings[face] * (wall_values[face] - inside) : wall_values[face];
  ringed[ghost] = inside + inflow / coupling;
}
