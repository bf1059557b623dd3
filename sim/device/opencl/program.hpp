// Kernels in OpenCL C, compiled as the program runs. A process compiles each text once.
#pragma once

#include <filesystem>
#include <map>

#include "sim/core/error.hpp"
#include "sim/device/opencl/queue.hpp"

namespace laplace::opencl {

struct CompileError : RunError {
  CompileError(const std::string& message, std::string its_log)
      : RunError(message), log(std::move(its_log)) {}

  std::string log;
};

struct Source {
  std::string text;
  std::string options;
};

using Macros = std::map<std::string, int>;

// One of Laplace's own files, such as "sim/heat/kernels/direct.cl". It may use the types of
// real.cl.
Source built_in_source(const std::string& path, const Device& device, Precision precision,
                       Macros macros = {});

// An argument that gives each block so much local memory.
struct LocalMemory {
  std::size_t bytes;
};

class Kernel {
 public:
  // The queue outlives it. Throws CompileError, also if there is no such kernel.
  Kernel(Queue& queue, const Source& source, const std::string& name);

  // "float4*" or "int", for each parameter of a user's kernel.
  std::vector<std::string> parameter_types() const;
  bool takes_local_memory(int index) const;

  // A number must have the type of its parameter.
  template <class... Values>
  Kernel& with(const Values&... values) {
    int index = 0;
    (set(index++, values), ...);
    return *this;
  }
  template <class Value>
  void set(int index, const Value& value) {
    set_bytes(index, &value, sizeof(Value));
  }
  void set(int index, const Buffer& buffer);
  void set(int index, LocalMemory memory) { set_bytes(index, nullptr, memory.bytes); }
  void set_bytes(int index, const void* value, std::size_t bytes);

  // See Queue.
  void launch(const Geometry& geometry) { queue_->launch(kernel_.get(), geometry); }
  void launch_over(int nx, int ny = 1) { queue_->launch_over(kernel_.get(), nx, ny); }

 private:
  Queue* queue_;
  Owned<cl_kernel> kernel_;
};

// What a user's kernel is given lies between margins of so many bytes.
inline constexpr std::size_t safety_margin = std::size_t{256} << 10;

// Its own headers are looked for beside `file`. With `local_bytes`, its last parameter gets that
// much local memory.
Kernel load_users_kernel(Queue& queue, const std::string& text, const std::filesystem::path& file,
                         const std::string& name, std::size_t local_bytes);

}  // namespace laplace::opencl
