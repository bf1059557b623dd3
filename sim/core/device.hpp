// The processors that a simulation can run on.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace laplace {

enum class Processor { cpu, cuda };

struct Device {
  Processor processor = Processor::cpu;
  int index = 0;
  std::string name;
  int multiprocessors = 0;
  int capability = 0;  // 90 for sm_90
  std::size_t memory_bytes = 0;
  std::size_t shared_bytes_per_block = 0;

  bool is_cuda() const { return processor == Processor::cuda; }
  // As the user would ask for it: "cpu" or "cuda:0".
  std::string id() const { return is_cuda() ? "cuda:" + std::to_string(index) : "cpu"; }
};

struct CudaSurvey {
  std::vector<Device> cards;
  std::string why_none;
  // There is a card that ought to work, so falling back to the CPU would hide a fault.
  bool faulty = false;
};

const Device& cpu_device();

// OMP_NUM_THREADS, else the cores that the process may use.
int default_thread_count();

// Asks the driver once. Creates no context.
const CudaSurvey& survey_cuda();

// Why this build cannot run kernels on the card now; empty if it can.
std::string why_unusable(const Device& card);

std::size_t free_memory_on(const Device& card);

}  // namespace laplace
