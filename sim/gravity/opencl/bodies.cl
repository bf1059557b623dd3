// The O(N) loops around the pair sum: the twins of those in body_loops.hpp.
// Positions and velocities have three numbers a body.
#pragma OPENCL FP_CONTRACT OFF
#include "sim/gravity/opencl/wide.cl"

// `step` is 0 for no move.
wide move(wide value, wide rate, wide dt, int step, global int* first_broken) {
  if (step == 0) return value;
  value = wide_add(value, wide_multiply(dt, rate));
  if (!is_finite(value)) atomic_min(first_broken, step);
  return value;
}

// Two kicks and a drift, with a thread for each number.
kernel void move_bodies(int count, global wide* position, global wide* velocity,
                        global const wide* sums, wide to_acceleration, wide4 dt, int4 steps,
                        global int* first_broken) {
  const int k = get_global_id(0);
  if (k >= count) return;
  const wide pull = wide_multiply(to_acceleration, sums[k + k / 3]);
  wide speed = move(velocity[k], pull, dt.x, steps.x, first_broken);
  speed = move(speed, pull, dt.y, steps.y, first_broken);
  velocity[k] = speed;
  position[k] = move(position[k], speed, dt.z, steps.z, first_broken);
}

// Each thread asks whether its own member and axis hold the sample's median.
kernel void find_centre(global const wide* position, int members, int stride, global wide* centre) {
  const int member = get_global_id(0) / 3;
  const int axis = get_global_id(0) % 3;
  if (member >= members) return;
  const wide value = position[3 * member * stride + axis];
  int rank = 0;
  for (int other = 0; other < members; ++other) {
    const ulong rival = order_of(position[3 * other * stride + axis]);
    rank += rival < order_of(value) || (rival == order_of(value) && other < member);
  }
  if (rank == members / 2) centre[axis] = value;
}

real measure(wide place, wide from, wide scale) {
  return narrow(wide_multiply(scale, wide_add(place, wide_negate(from))));
}

// It also clears the sums.
kernel void pack_bodies(int count, global const wide* position, global const real* mass,
                        global const wide* centre, wide scale, global real4* points,
                        global wide4* sums) {
  const int i = get_global_id(0);
  if (i >= count) return;
  points[i] = (real4)(measure(position[3 * i], centre[0], scale),
                      measure(position[3 * i + 1], centre[1], scale),
                      measure(position[3 * i + 2], centre[2], scale), mass[i]);
  sums[i] = 0;
}

// The last three serve a user's kernel.
kernel void copy_points(int count, global const real4* from, global real4* to) {
  const int i = get_global_id(0);
  if (i < count) to[i] = from[i];
}

kernel void take_forces(int count, global const real4* found, global wide* sums) {
  const int i = get_global_id(0);
  if (i >= count) return;
  sums[4 * i] = widen(found[i].x);
  sums[4 * i + 1] = widen(found[i].y);
  sums[4 * i + 2] = widen(found[i].z);
}

kernel void take_potential(int count, global const real* found, global wide* sums) {
  const int i = get_global_id(0);
  if (i < count) sums[4 * i + 3] = widen(-found[i]);
}
