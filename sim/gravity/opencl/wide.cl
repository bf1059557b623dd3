// Positions, velocities and totals are doubles in any precision. A device that
// has none works on their bits with integers, and gets the same results. Only
// it takes numbers below 1e-308 as 0.
#if HAS_DOUBLE
typedef double wide;
typedef double4 wide4;

wide wide_add(wide a, wide b) {
  return a + b;
}
wide wide_multiply(wide a, wide b) {
  return a * b;
}
wide wide_negate(wide a) {
  return -a;
}
wide widen(real a) {
  return a;
}
real narrow(wide a) {
  return a;
}
ulong bits_of(wide a) {
  return as_ulong(a);
}
#else
typedef ulong wide;
typedef ulong4 wide4;
#endif

#define SIGN (1UL << 63)
#define INFINITE (2047UL << 52)

#if !HAS_DOUBLE
int exponent_of(wide a) {
  return (int)(a >> 52) & 2047;
}
ulong mantissa_of(wide a) {
  return (a & ((1UL << 52) - 1)) | 1UL << 52;
}

// Drops so many bits, to the nearest and on a tie to the even.
ulong round_off(ulong value, int bits) {
  return (value + (1UL << (bits - 1)) - 1 + (value >> bits & 1)) >> bits;
}

// Of value · 2^(exponent - 1023 - 61), where the value is above 0.
wide assemble(ulong sign, int exponent, ulong value) {
  const int shift = (int)clz(value) - 1;
  exponent -= shift;
  if (exponent < 0) return sign;
  const ulong size = ((ulong)exponent << 52) + round_off(value << shift, 10);
  return sign | min(size, INFINITE);
}

wide wide_add(wide one, wide other) {
  const bool is_larger = (one & ~SIGN) >= (other & ~SIGN);
  const wide a = is_larger ? one : other;
  const wide b = is_larger ? other : one;
  if (exponent_of(a) == 0) return a & b & SIGN;
  if (exponent_of(a) == 2047 || exponent_of(b) == 0) return a;
  const int shift = min(exponent_of(a) - exponent_of(b), 63);
  const ulong large = mantissa_of(a) << 9;
  ulong small = mantissa_of(b) << 9;
  // The last bit remembers whether any was lost.
  small = small >> shift | (small >> shift << shift != small);
  const ulong sum = (a ^ b) & SIGN ? large - small : large + small;
  return sum == 0 ? 0 : assemble(a & SIGN, exponent_of(a), sum);
}

wide wide_multiply(wide a, wide b) {
  const ulong sign = (a ^ b) & SIGN;
  if (exponent_of(a) == 2047 || exponent_of(b) == 2047) return INFINITE | 1;
  if (exponent_of(a) == 0 || exponent_of(b) == 0) return sign;
  const ulong x = mantissa_of(a) << 11;
  const ulong y = mantissa_of(b) << 10;
  return assemble(sign, exponent_of(a) + exponent_of(b) - 1023, mul_hi(x, y) | (x * y != 0));
}

wide wide_negate(wide a) {
  return a ^ SIGN;
}

wide widen(float a) {
  const ulong bits = as_uint(a);
  const ulong sign = bits >> 31 << 63;
  const ulong exponent = bits >> 23 & 255;
  if (exponent == 0) return sign;
  const ulong bias = exponent == 255 ? 2047 - 255 : 1023 - 127;
  return sign | (((bits & 0x7FFFFFFF) << 29) + (bias << 52));
}

float narrow(wide a) {
  const uint sign = (uint)(a >> 63) << 31;
  const int exponent = exponent_of(a) - (1023 - 127);
  if (exponent <= 0) return as_float(sign);
  const ulong size = ((ulong)(exponent - 1) << 23) + round_off(mantissa_of(a), 29);
  return as_float(sign | (uint)min(size, 255UL << 23));
}

ulong bits_of(wide a) {
  return a;
}
#endif

bool is_finite(wide a) {
  return (bits_of(a) & INFINITE) != INFINITE;
}

// Rises as the number does.
ulong order_of(wide a) {
  return bits_of(a) & SIGN ? ~bits_of(a) : bits_of(a) | SIGN;
}
