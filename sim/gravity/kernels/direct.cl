// One thread a body. Each reads every source straight from global memory.
// Neighbouring threads want the same source at the same time, so the cache
// serves them with one read.
#include "sim/gravity/kernels/point.cl"

// Adds the gravity of the points from `begin` to `end` to the sums.
kernel void direct(global const real4* restrict points, int body_count,
                   int begin, int end, real eps2, global wide4* restrict sums) {
  const int i = get_global_id(0);
  if (i >= body_count) return;
  const real4 body = points[i];

  for (int first = begin; first < end; first += tile_size) {
    const int count = min((int)tile_size, end - first);
    const int self = i - first;
    global const real4* tile = points + first;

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
    sums[i] = add_sum(sums[i], sum);
  }
}
