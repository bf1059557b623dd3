// What the loops of every back end share. cuda/backend.cuh documents the members of a back end.
#pragma once

#include <atomic>
#include <vector>

#include "sim/core/portable.hpp"

namespace laplace {

// A new buffer on the backend's device, with these values in it.
template <class Backend, class Values, class T = typename Values::value_type>
typename Backend::template Buffer<T> upload(const Backend& backend, const Values& values) {
  typename Backend::template Buffer<T> buffer(values.size());
  backend.copy(buffer.data(), values.data(), values.size());
  return buffer;
}

// Loses the values if it must grow. A buffer that has grown once will again, so it takes some
// spare.
template <class Buffer>
void make_room(Buffer& buffer, std::size_t size) {
  if (size <= buffer.size()) return;
  const std::size_t spare = buffer.size() > 0 ? size / 16 : 0;
  buffer = Buffer();
  buffer = Buffer(size + spare);
}

// Returns the value before.
LAPLACE_PORTABLE int fetch_add(int& counter, int amount) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, amount);
#else
  return std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
#endif
}

// For numbers that are not negative. The order of the calls does not show in the result.
LAPLACE_PORTABLE void fetch_max(float& value, float other) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<int*>(&value), __float_as_int(other));
#else
  const std::atomic_ref largest(value);
  for (float seen = largest.load(std::memory_order_relaxed);
       other > seen && !largest.compare_exchange_weak(seen, other, std::memory_order_relaxed);) {
  }
#endif
}

// A loop that gives all of an array one value.
template <class T>
struct Fill {
  T* values;
  T value;

  LAPLACE_PORTABLE void operator()(std::int64_t i) const { values[i] = value; }
};

// The first `count` values of a backend's array.
template <class Backend, class T>
std::vector<T> download(const Backend& backend, const T* values, std::size_t count) {
  std::vector<T> copies(count);
  backend.copy(copies.data(), values, count);
  return copies;
}

}  // namespace laplace
