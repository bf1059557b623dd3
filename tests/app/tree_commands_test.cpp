#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/models/models.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using TreeCli = Cli;

TEST_F(TreeCli, EveryCommandThatSumsForcesTellsTheError) {
  const std::string tree = " --n 3000 --kernel cpu-tree --theta 0.7";
  const Outcome ran = succeed("run plummer --steps 2 --no-snapshots --out ran --json" + tree);
  EXPECT_THAT(ran.err, HasSubstr("theta 0.7: force error"));
  const auto benched =
      json("bench --seconds 0.01 --precision double --model cube" + tree)["results"][0];
  for (const auto& report : {ran.json(), json("potential plummer" + tree), benched}) {
    EXPECT_GT(report["force_error_median"], 1e-5);
    EXPECT_GT(report["force_error_p99"], report["force_error_median"]);
    EXPECT_LT(report["force_error_p99"], 0.02);
  }
  EXPECT_EQ(benched["model"], "cube");
  EXPECT_EQ(benched["theta"], 0.7);
  EXPECT_TRUE(benched["share"].is_null());
  EXPECT_FALSE(json("potential plummer --n 100").contains("force_error_median"));
}

TEST_F(TreeCli, NoTextCreditsItWithThePairsThatItSkips) {
  const std::string size = " --n 1000 --precision double --kernel ";
  EXPECT_THAT(succeed("bench --seconds 0.01" + size + "cpu-tree").out, HasSubstr("M bodies/s"));
  const std::string run = "run plummer --steps 2 --no-snapshots" + size;
  EXPECT_THAT(succeed(run + "cpu-tree").err, Not(HasSubstr("interactions/s")));
  EXPECT_THAT(succeed(run + "cpu-simd").err, HasSubstr("interactions/s"));
}

TEST_F(TreeCli, ARestartChangesNoBitAndKeepsTheta) {
  for (const std::string integrator : {"leapfrog", "yoshida4"}) {
    const std::string start =
        "run plummer --n 1500 --kernel cpu-tree --theta 0.9 --every 3 --overwrite --set "
        "gravity.integrator=" +
        integrator;
    succeed(start + " --steps 6 --out whole");
    succeed(start + " --steps 3 --out parts");
    expect_refusal("run parts --resume --steps 6 --theta 0.5", "theta");
    succeed("run parts --resume --steps 6 --threads 1");
    succeed("diff whole parts --rtol 0 --atol 0");
  }
}

TEST_F(TreeCli, AnErrorCanBeAskedForInPlaceOfTheta) {
  const std::string tree = " --n 3000 --kernel cpu-tree --force-error 1e-3";
  const std::string start = "run plummer --every 3" + tree;
  EXPECT_THAT(succeed(start + " --steps 6 --out whole").err, HasSubstr("force_error 0.001: force"));
  succeed(start + " --steps 3 --out parts");
  expect_refusal("run parts --resume --steps 6 --force-error 1e-4", "force_error");
  succeed("run parts --resume --steps 6 --threads 1");
  succeed("diff whole parts --rtol 0 --atol 0");
  const auto benched = json("bench --seconds 0.01 --precision double" + tree)["results"][0];
  EXPECT_EQ(benched["force_error"], 1e-3);
  const double tighter =
      json("potential plummer" + tree + " --force-error 1e-4")["force_error_median"];
  EXPECT_LT(tighter, 1e-4);
  for (const auto& report : {benched, json("potential plummer" + tree)}) {
    EXPECT_GT(report["force_error_median"], 5 * tighter);
    EXPECT_LT(report["force_error_median"], 1e-3);
  }
  expect_refusal("run plummer --theta 0.3" + tree, "theta");
  expect_refusal("run plummer --force-error 0.5", "force_error");
}

TEST_F(TreeCli, RefusesWhatATreeCannotDo) {
  expect_refusal("run plummer --kernel cpu-tree --theta 1.5", "from 0, for the exact sum, to 1");
  expect_refusal("run plummer --kernel cpu-tree --theta -1", "theta");
  expect_refusal("run pythagorean --kernel cpu-tree", "ias15");
  expect_refusal("bench heat --theta 0.3", "--theta does not apply to heat");
}

TEST_F(TreeCli, ATreeSceneKeepsItsTreeOnAnotherDevice) {
  EXPECT_EQ(json("potential merger --n 2000 --device cpu")["kernel"], "cpu-tree");
}

TEST(TreeAdvice, ComesOnlyForALargeExactSum) {
  const auto advice = [](int bodies, std::string_view kernel) {
    const Placement placement{find_kernel(gravity_kernels(), kernel), cpu_device()};
    return suggest_tree(gravity::make_model("cube", bodies, 1), placement).value_or("");
  };
  EXPECT_THAT(advice(400'000, "cpu-simd"), HasSubstr("--kernel cpu-tree"));
  EXPECT_EQ(advice(20'000, "cpu-simd"), "");
  EXPECT_EQ(advice(400'000, "cpu-tree"), "");
}

}  // namespace
}  // namespace laplace::test
