// One thread a body. The block copies a tile of sources into local memory
// together, and then every thread reads it from there.
#include "sim/gravity/kernels/point.cl"

// Adds the gravity of the points from `begin` to `end` to the sums.
kernel void tiled(global const real4* restrict points, int body_count,
                  int begin, int end, real eps2, global wide4* restrict sums) {
  local real4 tile[tile_size];

  const int i = get_global_id(0);
  // A thread with no body stays, to help with the copying.
  const bool has_body = i < body_count;
  const real4 body = points[has_body ? i : 0];

  for (int first = begin; first < end; first += tile_size) {
    const int count = min((int)tile_size, end - first);
    const int self = i - first;
    for (int j = get_local_id(0); j < count; j += get_local_size(0)) {
      tile[j] = points[first + j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody reads the tile until it is whole.

    real4 sum = 0;  // Short sums keep a float accurate.
#pragma unroll 8
    for (int j = 0; j < count; ++j) {
      const real4 source = tile[j];
      const real dx = source.x - body.x;
      const real dy = source.y - body.y;
      const real dz = source.z - body.z;
      real inv_r = fast_rsqrt(eps2 + dz * dz + dy * dy + dx * dx);
      if (j == self) inv_r = 0;  // A body does not attract itself.
      const real strength = source.w * (inv_r * inv_r * inv_r);
      if (WANTS_FORCE) {
        sum.x += strength * dx;
        sum.y += strength * dy;
        sum.z += strength * dz;
      }
      if (WANTS_POTENTIAL) sum.w += source.w * inv_r;
    }
    if (has_body) sums[i] = add_sum(sums[i], sum);
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody overwrites it until all have read.
  }
}
