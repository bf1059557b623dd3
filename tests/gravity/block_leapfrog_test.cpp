#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/gravity/models/models.hpp"
#include "tests/gravity/reference.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/thread_ranks.hpp"

namespace laplace::gravity {
namespace {

constexpr const char* small_cusp = R"toml(
    time.dt = 0.125
    [gravity]
    integrator = "block-leapfrog"
    model = "hernquist"
    n = 3000
    softening = 0.02)toml";

class BlockLeapfrogRun : public test::EachDevice {
 protected:
  static Bodies now(Simulation& simulation) { return std::get<Bodies>(simulation.state().matter); }

  static Simulation start_with(const Bodies& bodies, const io::Overrides& overrides) {
    const Simulation usual = start(small_cusp, overrides);
    return {usual.scene(), {.matter = bodies}, usual.placement()};
  }
};
LAPLACE_ON_EACH_DEVICE(BlockLeapfrogRun);

// With every body at the deepest level, all longer kicks must cancel.
TEST_P(BlockLeapfrogRun, IsDriftKickDriftAtItsShortestStep) {
  for (const int levels : {1, 3}) {
    Simulation simulation = start(small_cusp, {{"gravity.n", "300"},
                                               {"gravity.model", "cube"},
                                               {"gravity.theta", "0"},
                                               {"gravity.step_angle", "0.001"},
                                               {"gravity.step_levels", std::to_string(levels)}});
    Bodies expected = now(simulation);
    const int steps = levels == 1 ? 1 : 25;
    const double dt = 0.125 / steps;
    const auto drift = [&] {
      for (int i = 0; i < expected.size(); ++i)
        expected.position[i] = expected.position[i] + dt / 2 * expected.velocity[i];
    };
    for (int step = 0; step < 2 * steps; ++step) {
      drift();
      for (int i = 0; i < expected.size(); ++i)
        expected.velocity[i] =
            expected.velocity[i] + dt * reference(expected, i, {1, 0.02}).acceleration;
      drift();
    }
    test::run_to(simulation, {2});
    const Bodies found = now(simulation);
    for (int i = 0; i < found.size(); ++i)
      ASSERT_LT(length(found.position[i] - expected.position[i]), 1e-13) << i;
    EXPECT_EQ(test::reading(simulation, "body_steps"), 2 * steps * 300);
  }
}

TEST_P(BlockLeapfrogRun, KeepsMomentumAndFarMoreEnergyThanItsLongestStep) {
  Simulation blocks = start(small_cusp, {{"gravity.theta", "0"}});
  Simulation single = start(small_cusp, {{"gravity.theta", "0"}, {"gravity.step_levels", "1"}});
  for (Simulation* each : {&blocks, &single}) test::run_to(*each, {8});
  EXPECT_LT(test::reading(blocks, "energy_error"), test::reading(single, "energy_error") / 20);
  EXPECT_LT(std::abs(test::reading(blocks, "px")), 1e-14);
  EXPECT_LT(std::abs(test::reading(blocks, "lz") - test::reading(single, "lz")), 1e-14);
  EXPECT_LT(test::reading(blocks, "body_steps"), 8 * 3000 * 8);
}

// Its orbit is far shorter than a step, and it may lie in another cell than the heavy body.
TEST_P(BlockLeapfrogRun, KeepsAStarBoundToAHeavyBody) {
  Random random(5);
  for (int trial = 0; trial < 6; ++trial) {
    Bodies bodies = make_model("plummer", 2000, trial);
    const Vec3 at = trial < 3 ? Vec3{} : 0.5 * random.direction();
    const Vec3 outward = random.direction();
    const Vec3 forward = cross(outward, random.direction());
    constexpr double radius = 0.003;
    bodies.add(0.1, at - radius / 2 * outward, {});
    bodies.add(trial % 2 * 1e-6, at + radius / 2 * outward,
               std::sqrt(0.1 / radius) / length(forward) * forward);
    Simulation simulation =
        start_with(bodies, {{"gravity.softening", "1e-5"}, {"time.dt", "0.05"}});
    test::run_to(simulation, {2});
    const Bodies found = now(simulation);
    EXPECT_NEAR(length(found.position[2001] - found.position[2000]), radius, 0.05 * radius)
        << trial;
  }
}

TEST_P(BlockLeapfrogRun, GoesOnExactlyFromAStateAndOnSeveralRanks) {
  const io::Overrides settings{{"compute.precision", "single"},
                               {"compute.device", GetParam()},
                               {"gravity.force_error", "1e-3"},
                               {"gravity.fields", "[{ potential = 'x * sin(t)' }]"}};
  Simulation whole = test::start_scene(small_cusp, settings);
  test::run_to(whole, {2});
  Simulation resumed(whole.scene(), whole.state(), whole.placement());
  resumed.measure(Detail::summary);
  for (Simulation* each : {&whole, &resumed}) test::run_to(*each, {4});
  EXPECT_TRUE(now(resumed).velocity == now(whole).velocity);
  EXPECT_EQ(test::reading(resumed, "body_steps"), test::reading(whole, "body_steps"));
  test::on_ranks(3, [&](const Ranks& ranks) {
    Simulation shared = test::start_scene(small_cusp, settings, ranks);
    test::run_to(shared, {4});
    EXPECT_TRUE(now(shared).velocity == now(whole).velocity);
  });
}

TEST_P(BlockLeapfrogRun, FallsFreelyInAUniformField) {
  Simulation still = start(small_cusp, {{"gravity.theta", "0"}, {"gravity.n", "200"}});
  Simulation falling = start(small_cusp, {{"gravity.theta", "0"},
                                          {"gravity.n", "200"},
                                          {"gravity.fields", "[{ potential = '1e-3 * z' }]"}});
  test::run_to(falling, {4});
  EXPECT_NEAR(test::reading(falling, "pz") - test::reading(still, "pz"), -5e-4, 1e-14);
}

TEST(BlockLeapfrogScene, RefusesWhatItCannotGoWith) {
  for (const auto& [key, value, reason] : std::initializer_list<std::array<const char*, 3>>{
           {"compute.kernel", "cpu-simd", "block-leapfrog needs a tree"},
           {"gravity.collisions", "merge", "block-leapfrog cannot go with collisions"},
           {"gravity.relativity", "true", "block-leapfrog cannot go with relativity"},
           {"gravity.step_levels", "0", "step_levels"}}) {
    const io::Overrides change{{key, value}};
    EXPECT_THAT([&] { test::start_scene(small_cusp, change); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(reason)));
  }
}

}  // namespace
}  // namespace laplace::gravity
