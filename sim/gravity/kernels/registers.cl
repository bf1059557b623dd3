// Four bodies a thread, held in registers: one read from local memory now
// serves four pairs. That leaves a quarter of the threads, so the sources are
// dealt out over several rows of blocks to keep the GPU full. Each row keeps
// its own totals, and a second kernel adds them in a fixed order.
#include "sim/gravity/kernels/point.cl"

enum { held = 4 };

void add_pair(real4* sum, real4 body, real4 source, real eps2, bool is_self) {
  const real dx = source.x - body.x;
  const real dy = source.y - body.y;
  const real dz = source.z - body.z;
  real inv_r = fast_rsqrt(eps2 + dz * dz + dy * dy + dx * dx);
  if (is_self) inv_r = 0;
  const real strength = source.w * (inv_r * inv_r * inv_r);
  if (WANTS_FORCE) {
    sum->x += strength * dx;
    sum->y += strength * dy;
    sum->z += strength * dz;
  }
  if (WANTS_POTENTIAL) sum->w += source.w * inv_r;
}

kernel __attribute__((reqd_work_group_size(BLOCK, 1, 1))) void registers(
    global const real4* restrict points, int body_count, int begin, int end,
    real eps2, global wide4* restrict row_totals) {
  local real4 tile[tile_size];

  const int first_in_block = held * BLOCK * get_group_id(0);
  const int i = held * get_global_id(0);
  global wide4* out = row_totals + get_group_id(1) * body_count;
  real4 body[held];
  wide4 total[held];
#pragma unroll
  for (int k = 0; k < held; ++k) {
    body[k] = points[min(i + k, body_count - 1)];
    total[k] = begin > 0 && i + k < body_count ? out[i + k] : 0;
  }

  const int stride = get_num_groups(1) * tile_size;
  for (int first = begin + get_group_id(1) * tile_size; first < end;
       first += stride) {
    const int count = min((int)tile_size, end - first);
    for (int j = get_local_id(0); j < count; j += BLOCK) {
      tile[j] = points[first + j];
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody reads the tile until it is whole.

    real4 sum[held] = {0, 0, 0, 0};
    // Only the tiles that hold the block's own bodies pay for the self test.
    if (count < tile_size || (first < first_in_block + held * BLOCK &&
                              first_in_block < first + tile_size)) {
      for (int j = 0; j < count; ++j) {
#pragma unroll
        for (int k = 0; k < held; ++k)
          add_pair(&sum[k], body[k], tile[j], eps2, first + j == i + k);
      }
    } else {
#pragma unroll 8
      for (int j = 0; j < tile_size; ++j) {
#pragma unroll
        for (int k = 0; k < held; ++k)
          add_pair(&sum[k], body[k], tile[j], eps2, false);
      }
    }
#pragma unroll
    for (int k = 0; k < held; ++k) total[k] = add_sum(total[k], sum[k]);
    barrier(CLK_LOCAL_MEM_FENCE);  // Nobody overwrites it until all have read.
  }
#pragma unroll
  for (int k = 0; k < held; ++k) {
    if (i + k < body_count) out[i + k] = total[k];
  }
}

kernel void add_rows(global const wide* row_totals, int rows, int count,
                     global wide* sums) {
  const int i = get_global_id(0);
  if (i >= count) return;
  wide total = 0;
  for (int row = 0; row < rows; ++row)
    total = wide_add(total, row_totals[(size_t)row * count + i]);
  sums[i] = total;
}
