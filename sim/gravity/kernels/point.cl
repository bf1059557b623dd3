// All that a gravity kernel in OpenCL needs to know. A point's mass is its w.
// So is the potential of a sum.
#include "sim/gravity/opencl/wide.cl"

// Sources are summed this many at a time in the kernel's precision, and those
// sums in double.
enum { tile_size = 256 };

wide4 add_sum(wide4 total, real4 sum) {
  if (WANTS_FORCE) {
    total.x = wide_add(total.x, widen(sum.x));
    total.y = wide_add(total.y, widen(sum.y));
    total.z = wide_add(total.z, widen(sum.z));
  }
  if (WANTS_POTENTIAL) total.w = wide_add(total.w, widen(sum.w));
  return total;
}

#if IS_DOUBLE && defined(cl_nv_pragma_unroll)
// On NVIDIA's GPUs, as in point.hpp: rsqrt() has a branch that is never needed.
double fast_rsqrt(double value) {
  double guess = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(value));
  const double error = fma(-value * guess, guess, 1.0);
  return fma(guess * error, fma(error, 0.375, 0.5), guess);
}
#else
#define fast_rsqrt rsqrt
#endif
