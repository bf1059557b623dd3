// The OpenCL devices of this machine.
#pragma once

#include "sim/device/device.hpp"

struct _cl_device_id;

namespace laplace::opencl {

struct Survey {
  std::vector<Device> devices;      // usable ones first, and of those the GPUs
  std::vector<std::string> faults;  // of drivers, or why there is no device at all
  bool has_broken_driver = false;

  std::string why_none() const;
  // The first that is usable, or null.
  const Device* first_device() const;
  const Device* first_gpu() const;
};

// Asks once, in a child process: a driver that crashes or hangs is then only a fault, and a run
// that does not use one never loads it.
const Survey& survey();
// For a hint, which is not worth a long wait.
const Survey& quick_survey();

// All that `laplace child opencl-survey` prints.
std::string list_devices_here();

// This loads the drivers. Throws RunError.
_cl_device_id* handle_of(const Device& device);

}  // namespace laplace::opencl
