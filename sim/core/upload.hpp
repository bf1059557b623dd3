#pragma once

#include <vector>

namespace laplace {

// A new buffer on the backend's device, with these values in it.
template <class Backend, class T>
typename Backend::template Buffer<T> upload(const Backend& backend, const std::vector<T>& values) {
  typename Backend::template Buffer<T> buffer(values.size());
  backend.copy(buffer.data(), values.data(), values.size());
  return buffer;
}

}  // namespace laplace
