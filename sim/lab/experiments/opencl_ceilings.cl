// The roofs of a device: a vector add or a copy does nothing but move memory,
// and a loop of multiply-adds or of 1 / sqrt(x) does nothing but compute.

kernel void add_vectors(global const float4* a, global const float4* b,
                        global float4* c) {
  const int i = get_global_id(0);
  c[i] = a[i] + b[i];
}

kernel void copy_vector(global const float4* from, global float4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

// Eight chains, so that none waits for the last one's result.
kernel void multiply_add(float factor, global real* out) {
  real4 x = (real4)(0, 1, 2, 3) + (real)get_local_id(0);
  real4 y = x + 4;
#pragma unroll 64
  for (int turn = 0; turn < TURNS; ++turn) {
    x = x * (real)factor + 1;
    y = y * (real)factor + 1;
  }
  out[get_global_id(0)] = dot(x, y);
}

kernel void take_inverse_roots(float first, global float* out) {
  float4 x = (float4)(0, 1, 2, 3) + first + (float)get_local_id(0);
  float4 y = x + 4;
#pragma unroll 16
  for (int turn = 0; turn < TURNS; ++turn) {
    x = rsqrt(x);
    y = rsqrt(y);
  }
  out[get_global_id(0)] = dot(x, y);
}
