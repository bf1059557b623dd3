// Memory, loops and reductions on the host: the twin of cuda::Backend, which documents the members.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "sim/core/parallel.hpp"
#include "sim/core/stopwatch.hpp"
#include "sim/device/frame.hpp"
#include "sim/device/kernel.hpp"

namespace laplace {

class CpuBackend {
 public:
  template <class T>
  using Buffer = std::vector<T>;
  template <class T>
  using HostBuffer = std::vector<T>;

  explicit CpuBackend(const Placement& placement) : launch_{placement, nullptr} {}

  const Launch& launch() const { return launch_; }
  static std::unique_ptr<Stopwatch> make_stopwatch() { return std::make_unique<WallStopwatch>(); }
  static std::optional<LaunchFacts> inspect(const std::function<void()>& /*launch*/) { return {}; }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    std::copy_n(from, count, to);
  }

  template <class T>
  void copy_rows(T* to, std::size_t to_pitch, const T* from, std::size_t from_pitch,
                 std::size_t columns, std::size_t rows) const {
    for (std::size_t y = 0; y < rows; ++y) copy(to + y * to_pitch, from + y * from_pitch, columns);
  }

  template <class Body>
  void for_each(std::int64_t count, const Body& body) const {
    parallel_for(count, threads_for(count, launch_.threads), body);
  }

  static constexpr int batch_size = 32;

  template <class Body>
  void for_each_batch(std::int64_t batches, const Body& body) const {
    constexpr int operations = 64 * batch_size;
    parallel_for(batches, threads_for(operations * batches, launch_.threads), body);
  }

  template <class Body>
  void for_each_cell(const Cell& cells, const Body& body) const {
    const std::int64_t rows = std::int64_t{cells[1]} * cells[2];
    parallel_for(rows, threads_for(4 * rows * cells[0], launch_.threads), [&](std::int64_t row) {
      const auto y = static_cast<int>(row % cells[1]);
      const auto z = static_cast<int>(row / cells[1]);
      for (int x = 0; x < cells[0]; ++x) body(Cell{x, y, z});
    });
  }

  template <class Term>
  auto chunk_sums(std::int64_t chunks, const Term& term, int terms = chunk_size) const {
    using Sum = decltype(term(0, 0));
    std::vector<Sum> sums(chunks);
    parallel_for(chunks, threads_for(chunks * chunk_size, launch_.threads),
                 [&](std::int64_t chunk) {
                   Sum sum{};
                   for (int k = 0; k < terms; ++k) sum = sum + term(chunk, k);
                   sums[chunk] = sum;
                 });
    return sums;
  }

  template <class Element>
  void fill_frame(Frame& frame, std::int64_t count, const Element& element) const {
    const std::size_t bytes = count * sizeof(element(0));
    if (frame.bytes != bytes || frame.gpu) {
      const auto storage = std::make_shared<std::vector<decltype(element(0))>>(count);
      frame.memory = {storage, storage->data()};
      frame.bytes = bytes;
      frame.gpu.reset();
    }
    for_each(count, StoreElement<Element>{element, frame.memory.get()});
  }

 private:
  Launch launch_;
};

}  // namespace laplace
