// Memory and loops on a device that is chosen at run time, for code that is no template. The loops
// that a GPU may run are listed in a .cu file: see cuda/any_backend.cuh.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/core/build.hpp"
#include "sim/core/parallel.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/device/frame.hpp"
#include "sim/device/kernel.hpp"

namespace laplace {

class AnyBackend;

template <class Body>
struct GpuLoop {
  static void queue(const AnyBackend& backend, int count, const Body& body);
};

template <class Term>
struct GpuSum {
  static decltype(std::declval<Term>()(0)) find(const AnyBackend& backend, Range range,
                                                const Term& term);
};

// Indices count along x, then y, then z, and then start again, as through several fields.
template <class Body>
struct AtCell {
  Cell cells;
  Body body;

  LAPLACE_PORTABLE void operator()(int i) const {
    const int row = i / cells[0];
    body(i, Cell{i % cells[0], row % cells[1], row / cells[1] % cells[2]});
  }
};

class AnyBackend {
 public:
  // Of the blocks of a sum on a GPU, and of the result of each.
  static constexpr int most_sum_blocks = 1024;
  static constexpr std::size_t largest_sum = 64;

  // On a GPU it works in the stream given, or else in one of its own.
  explicit AnyBackend(const Placement& placement, CUstream_st* stream = nullptr);
  // Arrays point to it.
  AnyBackend(const AnyBackend&) = delete;
  AnyBackend& operator=(const AnyBackend&) = delete;
  ~AnyBackend() = default;

  const Launch& launch() const { return launch_; }
  bool is_gpu() const { return launch_.device.is_cuda(); }
  std::unique_ptr<Stopwatch> make_stopwatch() const;

  // Full of zeros.
  std::shared_ptr<void> allocate(std::size_t bytes) const;
  // Whether messages to other ranks can go straight from and to this backend's arrays.
  bool sends_directly() const { return !is_gpu() || launch_.ranks->reads_gpu_memory(); }
  // Memory that they can go from and to in any case.
  std::shared_ptr<void> allocate_mailbox(std::size_t bytes) const;
  void fill(void* memory, std::byte value, std::size_t bytes) const;
  // Between host and device, either way. It only queues the work.
  void copy(void* to, const void* from, std::size_t bytes) const;
  void wait() const;
  // Pinned, for the blocks of a sum.
  void* sum_memory() const { return sums_.get(); }

  template <class Body>
  void for_each(int count, const Body& body) const {
    if constexpr (LAPLACE_HAS_CUDA) {
      if (is_gpu()) return GpuLoop<Body>::queue(*this, count, body);
    }
    for_each_run(count, threads_for_loop(count), [&](LongRange run) {
      const Body own = body;  // which no store can change
      for (auto i = static_cast<int>(run.begin); i < run.end; ++i) own(i);
    });
  }

  // Calls body(i, cell).
  template <class Body>
  void for_each_cell(int count, const Cell& cells, const Body& body) const {
    if (is_gpu()) return for_each(count, AtCell<Body>{cells, body});
    for_each_run(count / cells[0], threads_for_loop(count), [&](LongRange rows) {
      const Body own = body;
      for (auto row = static_cast<int>(rows.begin); row < rows.end; ++row) {
        for (Cell cell{0, row % cells[1], row / cells[1] % cells[2]}; cell[0] < cells[0]; ++cell[0])
          own(row * cells[0] + cell[0], cell);
      }
    });
  }

  // Of term(i), in an order that depends neither on the threads nor on the GPU's size.
  template <class Term>
  auto sum(Range range, const Term& term) const {
    using Sum = decltype(term(0));
    if constexpr (LAPLACE_HAS_CUDA) {
      if (is_gpu()) return GpuSum<Term>::find(*this, range, term);
    }
    const auto sum_chunk = [&](std::int64_t chunk) {
      const Term own = term;
      const int first = range.begin + static_cast<int>(chunk) * chunk_size;
      Sum part{};
      for (int i = first; i < std::min(first + chunk_size, range.end); ++i) part = part + own(i);
      return part;
    };
    if (range.size() <= chunk_size) return sum_chunk(0);
    std::vector<Sum> parts(divide_up(range.size(), chunk_size));
    parallel_for(std::ssize(parts), threads_for_loop(range.size()),
                 [&](std::int64_t chunk) { parts[chunk] = sum_chunk(chunk); });
    Sum total{};
    for (const Sum& part : parts) total = total + part;
    return total;
  }

  // Gives the frame `count` elements in the device's memory, and fills element i with element(i).
  template <class Element>
  void fill_frame(Frame& frame, int count, const Element& element) const {
    const std::size_t bytes = count * sizeof(element(0));
    const std::optional<int> gpu = is_gpu() ? std::optional(launch_.device.index) : std::nullopt;
    if (frame.bytes != bytes || frame.gpu != gpu)
      frame = {frame.layout, allocate(bytes), bytes, gpu};
    for_each(count, StoreElement<Element>{element, frame.memory.get()});
    wait();
  }

 private:
  int threads_for_loop(std::int64_t count) const {
    return all_threads_or_one(4 * count, launch_.threads);
  }

  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<void> sums_;
  Launch launch_;
};

// Values in a backend's memory. The backend outlives it.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;
  // Full of zeros.
  DeviceArray(const AnyBackend& backend, std::size_t size)
      : backend_(&backend), memory_(backend.allocate(size * sizeof(T))), size_(size) {}
  DeviceArray(const AnyBackend& backend, const std::vector<T>& values)
      : DeviceArray(backend, values.size()) {
    write(0, values);
  }
  DeviceArray(const DeviceArray& other) { *this = other; }
  DeviceArray(DeviceArray&& other) noexcept { swap(other); }
  ~DeviceArray() = default;

  // It keeps its memory if that is of the right size.
  DeviceArray& operator=(const DeviceArray& other) {
    if (this == &other) return *this;
    if (size_ != other.size_)
      *this = other.empty() ? DeviceArray() : DeviceArray(*other.backend_, other.size_);
    if (!empty()) backend_->copy(data(), other.data(), size_ * sizeof(T));
    return *this;
  }
  DeviceArray& operator=(DeviceArray&& other) noexcept {
    swap(other);
    return *this;
  }
  void swap(DeviceArray& other) noexcept {
    std::swap(backend_, other.backend_);
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
  }

  const AnyBackend& backend() const { return *backend_; }
  // Null if it is empty.
  T* data() const { return static_cast<T*>(memory_.get()); }
  int size() const { return static_cast<int>(size_); }
  bool empty() const { return size_ == 0; }
  Range all() const { return {0, size()}; }

  void clear() {
    if (!empty()) backend_->fill(data(), {}, size_ * sizeof(T));
  }
  void write(int first, std::span<const T> values) {
    if (values.empty()) return;
    backend_->copy(static_cast<void*>(data() + first), static_cast<const void*>(values.data()),
                   values.size_bytes());
    backend_->wait();
  }
  void read(int first, std::span<T> values) const {
    if (values.empty()) return;
    backend_->copy(values.data(), data() + first, values.size_bytes());
    backend_->wait();
  }
  T at(int index) const {
    T value{};
    read(index, {&value, 1});
    return value;
  }
  std::vector<T> to_host() const {
    std::vector<T> values(size_);
    read(0, values);
    return values;
  }

 private:
  const AnyBackend* backend_ = nullptr;
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace laplace
