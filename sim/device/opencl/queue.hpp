// Memory, launches and timing on an OpenCL device. All throw RunError.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "sim/core/stopwatch.hpp"
#include "sim/device/device.hpp"
#include "sim/device/opencl/api.hpp"

namespace laplace::opencl {

struct Release {
  void operator()(cl_command_queue queue) const;
  void operator()(cl_event event) const;
  void operator()(cl_kernel kernel) const;
  void operator()(cl_mem memory) const;
  void operator()(cl_program program) const;
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// The process has one for each device.
cl_context context_of(const Device& device);

// So many blocks, or work-groups, of so many threads. The offset is added to get_global_id().
struct Geometry {
  std::array<int, 2> grid;
  Block block;
  std::array<int, 2> offset{};
};

// Work is done in the order that it is queued.
class Queue {
 public:
  explicit Queue(const Device& device);
  // Buffers and kernels point to it.
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  const Device& device() const { return device_; }
  cl_command_queue handle() const { return queue_.get(); }

  void launch(cl_kernel kernel, const Geometry& geometry);
  // With at least so many threads along each axis, in blocks that the driver chooses.
  void launch_over(cl_kernel kernel, int nx, int ny = 1);
  // From the start of the first launch to the end of the last, by their events.
  std::unique_ptr<Stopwatch> make_stopwatch();
  // Of the first launch() in `work`. Nothing is launched.
  std::optional<LaunchFacts> inspect(const std::function<void()>& work);

 private:
  class EventStopwatch;

  cl_int enqueue(cl_kernel kernel, const std::size_t* offset, const std::size_t* threads,
                 const std::size_t* block);

  Device device_;
  Owned<cl_command_queue> queue_;
  Owned<cl_event> first_, last_;  // since the stopwatch was started
  bool is_inspecting_ = false;
  std::optional<LaunchFacts> inspected_;
};

// Copies to and from the host are complete on return.
class Buffer {
 public:
  Buffer() = default;
  // Full of that byte, as are so many more before and after it, where a stray access does no harm.
  Buffer(Queue& queue, std::size_t bytes, std::size_t margin = 0, std::byte filler = {});
  template <class T>
  Buffer(Queue& queue, const std::vector<T>& values) : Buffer(queue, values.size() * sizeof(T)) {
    write(values.data(), values.size());
  }

  cl_mem handle() const { return part_ ? part_.get() : whole_.get(); }

  template <class T>
  void write(const T* from, std::size_t count, std::size_t first = 0) const {
    write_bytes(from, count * sizeof(T), first * sizeof(T));
  }
  template <class T>
  void read(T* to, std::size_t count) const {
    read_bytes(handle(), to, count * sizeof(T), 0);
  }
  std::vector<std::byte> read_margin(bool past_end) const;

 private:
  void write_bytes(const void* from, std::size_t bytes, std::size_t offset) const;
  void read_bytes(cl_mem memory, void* to, std::size_t bytes, std::size_t offset) const;

  Queue* queue_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t margin_ = 0;
  Owned<cl_mem> whole_, part_;
};

}  // namespace laplace::opencl
