// OpenCL C's types and functions, in terms of CUDA's. What is missing here fails to compile, and
// the file is then tried only on an OpenCL device.
#pragma once

#include "cuda_words.hpp"

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;

namespace laplace_cl {

// As in OpenCL, three numbers take the room of four.
template <class T, int lanes>
struct Lanes;
template <class T>
struct Lanes<T, 2> {
  T x, y;
};
template <class T>
struct Lanes<T, 3> {
  T x, y, z;
};
template <class T>
struct Lanes<T, 4> {
  T x, y, z, w;
};

template <class T, int lanes>
struct alignas(sizeof(T) * (lanes + lanes % 2)) Vector : Lanes<T, lanes> {
  Vector() = default;
  LAPLACE_INLINE Vector(T all) {
    for (int k = 0; k < lanes; ++k) at(k) = all;
  }
  template <class... More>
  LAPLACE_INLINE Vector(T first, T second, More... more)
      : Lanes<T, lanes>{first, second, T(more)...} {}
  LAPLACE_INLINE Vector(Vector<T, 3> first, T last)
      : Lanes<T, lanes>{first.x, first.y, first.z, last} {}
#if defined(__SANITIZE_THREAD__) && !defined(LAPLACE_PLAIN_VECTORS)
  LAPLACE_INLINE Vector(const Vector& other) { *this = other; }
  LAPLACE_INLINE Vector& operator=(const Vector& other) {
    laplace_cuda::copy_vector(this, &other, lanes * sizeof(T), alignof(Vector));
    return *this;
  }
#else
  Vector(const Vector&) = default;
  LAPLACE_INLINE Vector& operator=(const Vector& other) {
    for (int k = 0; k < lanes; ++k) at(k) = other.at(k);
    return *this;
  }
#endif

  LAPLACE_INLINE T& at(int k) { return (&this->x)[k]; }
  LAPLACE_INLINE const T& at(int k) const { return (&this->x)[k]; }
  LAPLACE_INLINE Vector<T, 3>& xyz() { return reinterpret_cast<Vector<T, 3>&>(*this); }
  LAPLACE_INLINE const Vector<T, 3>& xyz() const {
    return reinterpret_cast<const Vector<T, 3>&>(*this);
  }

#define LAPLACE_OPERATOR(symbol)                                     \
  LAPLACE_INLINE friend Vector operator symbol(Vector a, Vector b) { \
    for (int k = 0; k < lanes; ++k) a.at(k) symbol## = b.at(k);      \
    return a;                                                        \
  }                                                                  \
  LAPLACE_INLINE Vector& operator symbol##=(Vector b) { return *this = *this symbol b; }
  LAPLACE_OPERATOR(+)
  LAPLACE_OPERATOR(-)
  LAPLACE_OPERATOR(*)
  LAPLACE_OPERATOR(/)
  LAPLACE_INLINE friend Vector operator-(Vector a) { return a * T(-1); }

  LAPLACE_INLINE friend T dot(Vector a, Vector b) {
    T sum = 0;
    for (int k = 0; k < lanes; ++k) sum += a.at(k) * b.at(k);
    return sum;
  }
  LAPLACE_INLINE friend T length(Vector a) { return sqrt(dot(a, a)); }
  LAPLACE_INLINE friend T distance(Vector a, Vector b) { return length(a - b); }
};

template <class Three>
LAPLACE_INLINE size_t along(const Three& of, uint axis) {
  return axis == 0 ? of.x : (axis == 1 ? of.y : of.z);
}

}  // namespace laplace_cl

#define LAPLACE_CL_VECTORS(T)                 \
  using cl_##T##2 = laplace_cl::Vector<T, 2>; \
  using cl_##T##3 = laplace_cl::Vector<T, 3>; \
  using cl_##T##4 = laplace_cl::Vector<T, 4>;
LAPLACE_CL_VECTORS(float)
LAPLACE_CL_VECTORS(double)
LAPLACE_CL_VECTORS(int)
LAPLACE_CL_VECTORS(uint)

// clang-format off
LAPLACE_INLINE size_t get_local_id(uint axis) { return laplace_cl::along(threadIdx, axis); }
LAPLACE_INLINE size_t get_local_size(uint axis) { return laplace_cl::along(blockDim, axis); }
LAPLACE_INLINE size_t get_group_id(uint axis) { return laplace_cl::along(blockIdx, axis); }
LAPLACE_INLINE size_t get_num_groups(uint axis) { return laplace_cl::along(gridDim, axis); }
LAPLACE_INLINE size_t get_global_id(uint axis) { return get_group_id(axis) * get_local_size(axis) + get_local_id(axis); }
LAPLACE_INLINE size_t get_global_size(uint axis) { return get_num_groups(axis) * get_local_size(axis); }

enum { CLK_LOCAL_MEM_FENCE = 1, CLK_GLOBAL_MEM_FENCE = 2 };
LAPLACE_INLINE void barrier(int /*fences*/) { __syncthreads(); }
LAPLACE_INLINE void mem_fence(int /*fences*/) { __threadfence_block(); }

template <class T> LAPLACE_INLINE T clamp(T value, T low, T high) { return min(max(value, low), high); }
// clang-format on

#define mad(a, b, c) ((a) * (b) + (c))
#define native_sqrt sqrt
#define native_rsqrt rsqrt
#define native_recip(a) (1 / (a))
#define native_divide(a, b) ((a) / (b))
#define atomic_add atomicAdd
#define atomic_sub atomicSub
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_xchg atomicExch
#define atomic_cmpxchg atomicCAS
#define atomic_inc(address) atomicAdd(address, 1)
#define atomic_dec(address) atomicSub(address, 1)
