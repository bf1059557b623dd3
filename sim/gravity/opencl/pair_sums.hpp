// The launchers of the gravity kernels in OpenCL.
#pragma once

#include "sim/device/kernel.hpp"
#include "sim/device/opencl/program.hpp"
#include "sim/device/pacer.hpp"
#include "sim/gravity/kernels/point.hpp"

namespace laplace::gravity {

// The bodies with mass come first.
struct OpenClBodies {
  opencl::Queue& queue;
  const opencl::Buffer& points;
  const opencl::Buffer& sums;
  int count;
  int sources;
  double softening;  // in the points' units
};

class OpenClSum {
 public:
  virtual ~OpenClSum() = default;
  // Queues the work that fills the sums, which are 0.
  virtual void run(Want want, Pacer& pacer) = 0;
  virtual int bodies_per_thread() const { return 1; }
};

// What `bodies` refers to outlives it.
std::unique_ptr<OpenClSum> make_opencl_sum(const OpenClBodies& bodies, const Placement& placement);

opencl::Kernel load_body_loop(opencl::Queue& queue, Precision precision, const std::string& name);

}  // namespace laplace::gravity
