#pragma once

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace laplace {

// While it lives, this thread takes numbers too small for a full mantissa as 0. A field that dies
// away is full of them, and x86 takes some hundred cycles over each.
class SubnormalsFlushed {
#ifdef __x86_64__
 public:
  SubnormalsFlushed() { _mm_setcsr(before_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  SubnormalsFlushed(const SubnormalsFlushed&) = delete;
  SubnormalsFlushed& operator=(const SubnormalsFlushed&) = delete;
  ~SubnormalsFlushed() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

}  // namespace laplace
