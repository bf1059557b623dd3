// Tests that run once for each row of a kernel table, in both precisions.
#pragma once

#include <gtest/gtest.h>

#include "sim/device/placement.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace::test {

struct KernelCase {
  KernelInfo kernel;
  Precision precision;
  bool is_opencl = false;
};

// OpenCL does not run on several ranks.
std::vector<KernelCase> gravity_cases(bool with_opencl = true);
std::vector<KernelCase> heat_cases(bool with_opencl = true);
std::string case_name(const testing::TestParamInfo<KernelCase>& info);
std::ostream& operator<<(std::ostream& stream, const KernelCase& which);

// Skips where the kernel cannot run.
class EachKernel : public testing::TestWithParam<KernelCase> {
 protected:
  void SetUp() override;

  static bool is_single() { return GetParam().precision == Precision::float32; }
  static bool is_cuda() { return GetParam().kernel.processor() == Processor::cuda && !is_opencl(); }
  static bool is_opencl() { return GetParam().is_opencl; }
  // One for each block size, or for a CPU kernel one for each of several numbers of threads.
  static std::vector<Placement> placements(const std::vector<Block>& blocks);
  static Placement usual_placement();
  // A tree is made exact.
  static io::Overrides choose_kernel();
};

}  // namespace laplace::test
