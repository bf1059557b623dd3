// What of the dynamics on a GPU cannot be reached through a scene's keys.
#include <gtest/gtest.h>

#include "sim/core/build.hpp"
#include "sim/device/cuda/compiler.hpp"
#include "sim/gravity/fields/compiled_fields.hpp"
#include "sim/io/source.hpp"
#include "tests/support/simulate.hpp"

namespace laplace::test {
namespace {

TEST(GpuHermite, WhereItsLaunchesEndChangesNoBit) {
  if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  const io::Start start = io::load_start(io::open_source(
      "core-collapse", {{"gravity.n", "9000"}, {"time.steps", "1"}, {"compute.device", "cuda"}}));
  int pauses = 0;
  const auto positions_after = [&](const Pacing& pacing) {
    Simulation simulation(start.scene, start.state, start.placement, pacing);
    run_to_end(simulation);
    return std::get<gravity::Bodies>(simulation.state().matter).position;
  };
  EXPECT_TRUE(positions_after({}) == positions_after({0, [&] { ++pauses; }}));
  EXPECT_GT(pauses, 500);
}

#if LAPLACE_HAS_CUDA
TEST(CompiledFields, EveryOperationCompilesAndNoUsersTextIsInTheCode) {
  if (!cuda::why_no_nvrtc().empty()) GTEST_SKIP() << cuda::why_no_nvrtc();
  const gravity::FieldSettings field{.potential = "my_depth * x^2"};
  gravity::ExternalFields fields({&field, 1}, {{"my_depth", 3}}, {}, 1, 1);
  EXPECT_EQ(write_field_kernel(fields).find("my_depth"), std::string::npos);

  fields.steps = {{Op::constant, 7, {}, -HUGE_VAL}};
  for (int op = static_cast<int>(Op::negate); op <= static_cast<int>(Op::choose); ++op)
    fields.steps.push_back({static_cast<Op>(op), 7, {7, 0, 1}, 0});
  fields.formulas[1] = {{0, static_cast<int>(fields.steps.size())}, {7, 7, 7}};
  const cuda::CompiledCode code = cuda::compile(
      {.source = {"fields.cu", write_field_kernel(fields)}, .capability = 75, .may_cache = false});
  EXPECT_FALSE(code.image.empty()) << code.log;
}
#endif

}  // namespace
}  // namespace laplace::test
