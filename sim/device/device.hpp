// The processors that a simulation can run on.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "sim/device/work_model.hpp"

namespace laplace {

enum class Precision { float32, float64 };

constexpr std::string_view name_of(Precision precision) {
  return precision == Precision::float32 ? "single" : "double";
}

constexpr std::size_t bytes_of(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

enum class Processor { cpu, cuda, opencl };

constexpr std::string_view name_of(Processor processor) {
  return processor == Processor::cpu ? "cpu" : (processor == Processor::cuda ? "cuda" : "opencl");
}

// What CUDA's devices have in common, and OpenCL's do not.
struct OpenClTraits {
  bool is_gpu = true;  // and not a driver that runs kernels on the CPU
  bool has_double = true;
  int lanes = 128;                  // of a multiprocessor, roughly
  Block largest_block{1024, 1024};  // along each axis
  int most_threads = 1024;
  std::size_t largest_allocation = 0;
  std::string fault;  // why it is unusable
};

// Where memory is: this, or the index of a GPU.
inline constexpr int on_host = -1;

struct Device {
  Processor processor = Processor::cpu;
  int index = 0;
  std::string name;
  int multiprocessors = 0;
  int capability = 0;  // 90 for sm_90
  std::size_t memory_bytes = 0;
  std::size_t shared_bytes_per_block = 0;
  OpenClTraits traits{};

  bool is_cpu() const { return processor == Processor::cpu; }
  bool is_cuda() const { return processor == Processor::cuda; }
  bool is_opencl() const { return processor == Processor::opencl; }
  // OpenCL's memory is never a caller's.
  int place() const { return is_cuda() ? index : on_host; }
  // As the user would ask for it: "cpu", "cuda:0" or "opencl:0".
  std::string id() const {
    return is_cpu() ? "cpu" : std::string(name_of(processor)) + ":" + std::to_string(index);
  }
  // In multiprocessors of a recent NVIDIA GPU, to choose the size of a problem by.
  double relative_size() const { return multiprocessors * traits.lanes / 128.0; }
};

struct CudaSurvey {
  std::vector<Device> gpus;
  std::string why_none;
  // There is a GPU that ought to work, so falling back to the CPU would hide a fault.
  bool faulty = false;
};

const Device& cpu_device();

// OMP_NUM_THREADS, else the cores that the process may use.
int default_thread_count();

// Asks the driver once. Creates no context.
const CudaSurvey& survey_cuda();

// Why this build cannot run kernels on the GPU now; empty if it can.
std::string why_unusable(const Device& gpu);

std::size_t free_memory_on(const Device& gpu);

// What sets other GPUs apart from the data-centre ones that the kernels were tuned on.

// Its arithmetic speed in single precision over that in double, as the driver reports it: 2 for an
// H100, and 32 or 64 for a GeForce. Creates no context.
int single_to_double_ratio(const Device& gpu);

// How many times longer arithmetic takes than on a data-centre GPU of the same size. It is 1 for
// the CPU, and in single precision.
int arithmetic_slowdown(const Device& device, Precision precision);

// Whether the CPU's threads do more double-precision arithmetic a second than a GPU that is slow at
// it. An estimate from the devices' sizes, since a timing would make runs unrepeatable.
bool cpu_outruns_in_double(const Device& gpu, int threads);

// Why no build of Laplace can use the GPU; empty if one can.
std::string why_too_old(const Device& gpu);

// What to do about a GPU that this build has no code for. `toolkit` is 12040 for CUDA 12.4.
std::string explain_missing_code(const Device& gpu, int toolkit);

// Refuses a problem that will not fit, before anything is allocated.

// Throws InputError, naming `what` and both amounts, if the device has less than `bytes` free.
// So many processes of this machine each need as much.
void require_memory(const Device& device, double bytes, std::string_view what, int processes = 1);

}  // namespace laplace
