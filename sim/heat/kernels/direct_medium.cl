// `direct` for any problem: one thread a cell, in 1D to 3D. It adds in the
// order of medium.hpp, and so has the same bits. Wall 2 * axis is at the low
// end of that axis. WRAPS, COUPLED and GIVES_HEAT have a bit for each wall.
#pragma OPENCL FP_CONTRACT OFF

// The ends of the last axis come first and last.
int wall_in_turn(int turn) {
  if (turn == 0) return 2 * DIMENSIONS - 2;
  return turn == 2 * DIMENSIONS - 1 ? turn : turn - 1;
}

// Among those of all walls.
long face_beside(int wall, const int* cells, const int* cell) {
  const int axis = wall / 2;
  const int inner = axis == 0 ? 1 : 0;
  long face = cell[inner] + (long)cells[inner] * cell[axis == 2 ? 1 : 2];
#pragma unroll
  for (int before = 0; before < wall; ++before)
    face += (long)cells[(before / 2 + 1) % 3] * cells[(before / 2 + 2) % 3];
  return face;
}

kernel void direct_medium(
    global const real* restrict in, global real* restrict out, int4 counts,
    long pitch, real dt, int kinds, global const uchar* regions,
    global const real* couplings, global const real* inverse_capacities,
    global const real* wall_couplings, global const real* wall_values,
    global const real* source, global const real* source_gains) {
  const int x = get_global_id(0);
  const int row = get_global_id(1);
  if (x >= counts.x || row >= counts.y * counts.z) return;
  const int z = DIMENSIONS == 3 ? row / counts.y : 0;
  const int cell[3] = {x, row - z * counts.y, z};
  const int cells[3] = {counts.x, counts.y, counts.z};
  const long strides[3] = {1, pitch, pitch * counts.y};
  const long i = row * pitch + x;
  const int own = HAS_REGIONS ? regions[i] : 0;
  const real centre = in[i];

  real heating = HAS_SOURCE ? source[i] * source_gains[own] : 0;
#pragma unroll
  for (int turn = 0; turn < 2 * DIMENSIONS; ++turn) {
    const int wall = wall_in_turn(turn);
    if ((GIVES_HEAT >> wall & 1) &&
        cell[wall / 2] == wall % 2 * (cells[wall / 2] - 1))
      heating += wall_values[face_beside(wall, cells, cell)];
  }
#pragma unroll
  for (int turn = 0; turn < 2 * DIMENSIONS; ++turn) {
    const int wall = wall_in_turn(turn);
    const int axis = wall / 2;
    const bool is_at_wall = cell[axis] == wall % 2 * (cells[axis] - 1);
    if (!is_at_wall || (WRAPS >> wall & 1)) {
      const int away = is_at_wall ? 1 - cells[axis] : 1;
      const long j = i + (wall % 2 == 0 ? -away : away) * strides[axis];
      const int other = HAS_REGIONS ? regions[j] : 0;
      const real coupling = couplings[(axis * kinds + own) * kinds + other];
      heating = fma(coupling, in[j] - centre, heating);
    } else if (COUPLED >> wall & 1) {
      const long face = face_beside(wall, cells, cell);
      heating = fma(wall_couplings[face], wall_values[face] - centre, heating);
    }
  }
  out[i] = fma(dt * inverse_capacities[own], heating, centre);
}
