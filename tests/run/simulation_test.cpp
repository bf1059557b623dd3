#include <gmock/gmock.h>

#include "sim/core/error.hpp"
#include "tests/support/kernels.hpp"
#include "tests/support/simulate.hpp"

namespace laplace {
namespace {

constexpr std::string_view cluster =
    "gravity = {model = 'plummer', n = 70, softening = 0.05}\ntime = {dt = 0.1, steps = 12}";

TEST(Clock, TimeComesFromTheStepCount) {
  Simulation run = test::start_scene(cluster, {{"time.steps", "1000"}});
  test::run_to_end(run);
  EXPECT_EQ(run.clock().time, 1000 * 0.1);
}

TEST(Clock, OnlyTheLastStepIsShortened) {
  // One body in free flight shows the time that has really passed.
  gravity::Bodies body;
  body.add(1, {}, {1, 0, 0});
  const Simulation plan = test::start_scene(cluster, {{"gravity.n", "1"}, {"time.until", "0.25"}});
  Simulation run(plan.scene(), {body}, plan.placement());
  test::run_to_end(run);
  EXPECT_EQ(run.clock().step, 3);
  EXPECT_EQ(run.clock().time, 0.25);
  EXPECT_NEAR(std::get<gravity::Bodies>(run.state().matter).position[0].x, 0.25, 1e-16);
}

TEST(Clock, IgnoresARemainderOfRounding) {
  for (const auto& [until, dt, steps] : {std::tuple{0.3, 0.1, 3LL},
                                         {0.3 + 1e-11, 0.1, 3},
                                         {0.0, 0.1, 0},
                                         {7e4, 1e-5, 7'000'000'000}}) {
    const End end = plan_end({.until = until}, {}, dt).value_or(End{-1});
    EXPECT_EQ(end.step, steps);
    EXPECT_EQ(end.time, std::nullopt);
  }
}

TEST(Clock, AnIntervalMustFitAGivenDtAndAnAutomaticDtFitsIt) {
  EXPECT_EQ(steps_between_snapshots({.interval = 0.3}, 0.1), 3);
  EXPECT_THROW(steps_between_snapshots({.interval = 0.25}, 0.1), InputError);
  const Simulation run = test::start_scene("heat.cells = [10, 10]\noutput.interval = 0.01");
  EXPECT_EQ(steps_between_snapshots(run.scene().output, run.dt()), 5);
}

class Strides : public test::EachKernel {};

TEST_P(Strides, MeasuringAndRebuildingChangeNoBit) {
  Simulation straight = test::start_scene(cluster, choose_kernel());
  test::run_to_end(straight);

  Simulation watched = test::start_scene(cluster, choose_kernel());
  for (int step = 1; step <= 5; ++step) {
    watched.advance({step}, 1, step % 2 == 0);
    watched.measure();
  }
  Simulation rebuilt(watched.scene(), watched.state(), watched.placement());
  test::run_to_end(rebuilt);

  EXPECT_EQ(test::reading(rebuilt, "energy_error"), test::reading(straight, "energy_error"));
  const auto expected = std::get<gravity::Bodies>(straight.state().matter);
  const auto found = std::get<gravity::Bodies>(rebuilt.state().matter);
  EXPECT_EQ(found.position, expected.position);
  EXPECT_EQ(found.velocity, expected.velocity);
  EXPECT_EQ(found.potential, expected.potential);
}

INSTANTIATE_TEST_SUITE_P(Each, Strides, testing::ValuesIn(test::gravity_cases()), test::case_name);

}  // namespace
}  // namespace laplace
