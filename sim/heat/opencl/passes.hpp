// The launchers of the heat kernels in OpenCL.
#pragma once

#include "sim/device/cpu/backend.hpp"
#include "sim/device/opencl/program.hpp"
#include "sim/heat/steppers/explicit_stepper.hpp"

namespace laplace::heat {

class OpenClPass {
 public:
  virtual ~OpenClPass() = default;
  // Queues at least one step and at most `steps`, and returns how many.
  virtual int queue(const opencl::Buffer& in, const opencl::Buffer& out, int steps,
                    const Timeline& times, Pacer& pacer) = 0;
  virtual int best_steps() const { return 1; }
};

// It takes its walls, materials and sources from `host`. That and the queue outlive it.
template <class Real>
std::unique_ptr<OpenClPass> make_opencl_pass(opencl::Queue& queue, const StepperSetup& setup,
                                             ExplicitStepper<CpuBackend, Real>& host);

opencl::Kernel load_grid_loop(opencl::Queue& queue, Precision precision, const std::string& name);

}  // namespace laplace::heat
