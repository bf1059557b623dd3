// Steps that share one launch, against the same steps kernel by kernel.
#include "sim/gravity/integrators/splitting.hpp"
#include "sim/gravity/models/models.hpp"
#include "tests/support/kernels.hpp"

namespace laplace::gravity {
namespace {

using StepLoop = test::EachKernel;

TEST_P(StepLoop, HasTheBitsOfSingleSteps) {
  constexpr double dt = 0.03;
  int loops = 0;
  for (const int count : {1, 2, 30, 65, 1000, 1024, 3001, 7000, 16'384}) {
    Bodies start = make_model("plummer", count, 3);
    for (int i = 0; i < count; ++i) {
      start.mass[i] *= 1 + i % 3;
      // The centre then matters, and along z all the bodies tie for it.
      start.position[i] = {start.position[i].x + 50, start.position[i].y, 0};
    }
    for (const Placement& placement : placements({{32}, {64}, {128}, {512}})) {
      const auto single = make_engine(start, {2, 0.05}, placement);
      const auto looped = make_engine(start, {2, 0.05}, placement);
      single->timed([&] {
        for (int step = 1; step <= 24; ++step)
          kick_drift_kick(*single, leapfrog_shares, {.number = step, .dt = dt});
      });
      bool is_taken = false;
      looped->timed([&] { is_taken = looped->try_leapfrog_steps(dt, {1, 9}); });
      if (!is_taken) continue;
      ++loops;
      looped->timed([&] {
        kick_drift_kick(*looped, leapfrog_shares, {.number = 9, .dt = dt});
        looped->try_leapfrog_steps(dt, {10, 25});
      });
      Bodies expected = start;
      Bodies found = start;
      single->read_motion(expected);
      looped->read_motion(found);
      EXPECT_TRUE(found.position == expected.position && found.velocity == expected.velocity)
          << count << " bodies, " << describe(placement);
    }
  }
  EXPECT_GT(loops, 12);
}

TEST_P(StepLoop, NamesTheStepThatBreaks) {
  Bodies bodies = make_model("plummer", 100, 3);
  bodies.velocity[0].x = 4e307;
  const auto single = make_engine(bodies, {1, 0.05}, usual_placement());
  const auto looped = make_engine(bodies, {1, 0.05}, usual_placement());
  single->timed([&] {
    for (int step = 1; step < 9; ++step)
      kick_drift_kick(*single, leapfrog_shares, {.number = step, .dt = 1});
  });
  looped->timed([&] { EXPECT_TRUE(looped->try_leapfrog_steps(1, {1, 9})); });
  ASSERT_TRUE(single->first_broken_step());
  EXPECT_EQ(looped->first_broken_step(), single->first_broken_step());
}

std::vector<test::KernelCase> looping_cases() {
  std::vector<test::KernelCase> cases = test::gravity_cases();
  std::erase_if(cases, [](const auto& which) { return which.kernel.name != "symmetric"; });
  return cases;
}

INSTANTIATE_TEST_SUITE_P(Each, StepLoop, testing::ValuesIn(looping_cases()), test::case_name);

}  // namespace
}  // namespace laplace::gravity
