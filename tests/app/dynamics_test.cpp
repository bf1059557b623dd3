// The integrators with memory, changing N and ensembles, through the command.
#include "sim/device/device.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

class Dynamics : public Cli {
 protected:
  void expect_exact_resume(const std::string& scene) {
    SCOPED_TRACE(scene);
    const std::string command = "run " + scene + " --every 8 --set output.diagnostics_every=2";
    succeed(command + " --steps 24 --threads 1 --out whole --overwrite");
    succeed(command + " --steps 8 --threads 2 --out parts --overwrite");
    succeed(command + " --steps 24 --threads 3 --out parts --resume");
    expect_same_run("parts", "whole");
  }
};

TEST_F(Dynamics, ResumeToTheSameBytesWithOtherThreads) {
  const std::string crowded =
      " --set gravity.collisions=merge --set gravity.body_radius=0.02 --set "
      "gravity.escape_radius=3";
  const std::string merging =
      "planet-formation --set gravity.belts.0.n=30 --set gravity.belts.0.body_radius=0.01 --dt "
      "0.05";
  const std::string swept =
      "kirkwood --set gravity.belts.0.n=600 --set gravity.belts.0.a=[4,6] --set "
      "gravity.bodies.1.radius=0.2";
  const std::string backward =
      "plummer --n 30 --set \"gravity.fields=[{potential='x*sin(t)'}]\" --set time.backward=true";
  for (const std::string& scene : std::vector<std::string>{
           "core-collapse --n 24", "core-collapse --n 200 --precision single --dt 0.01",
           "core-collapse --n 100" + crowded, "plummer --n 100 --dt 0.02" + crowded,
           "pythagorean --set gravity.integrator=hermite --dt 0.5",
           "solar-system --set gravity.integrator=auto --dt 4 --set gravity.relativity=true",
           merging, swept, "stream --n 50 --kernel cpu-tree", backward}) {
    expect_exact_resume(scene);
  }
}

TEST_F(Dynamics, ResumeToTheSameBytesOnTheGpu) {
  if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  for (const char* scene :
       {"core-collapse --n 5000 --precision single --dt 0.03", "core-collapse --n 24 --dt 2",
        "kirkwood --set gravity.belts.0.a=[4,6] --set gravity.bodies.1.radius=0.2"}) {
    expect_exact_resume(scene + std::string(" --device cuda"));
  }
}

TEST_F(Dynamics, FilesFollowAChangingNumberOfBodies) {
  const std::string command =
      "run plummer --n 60 --dt 0.02 --set gravity.collisions=merge --set gravity.body_radius=0.05 "
      "--steps 20";
  const int left = json(command + " --out a")["bodies"];
  ASSERT_LT(left, 58);
  EXPECT_THAT(folder.read("a/run.xdmf"),
              testing::AllOf(HasSubstr("NumberOfElements=\"60\""),
                             HasSubstr("NumberOfElements=\"" + std::to_string(left) + '"')));
  EXPECT_EQ(std::ranges::count(folder.read("a/events.csv"), '\n'), 61 - left);
  EXPECT_EQ(json("run a --steps 20 --no-snapshots")["bodies"], left);
  succeed(command + " --out b");
  succeed("diff a b");
  const Outcome outcome = run("diff a/snap_000000.h5 a/snap_000001.h5");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("shape"));
}

TEST_F(Dynamics, AUsersOwnTableIsNeverLost) {
  std::filesystem::create_directory(folder / "a");
  folder.write("a/events.csv", "my notes\n");
  succeed("run figure-eight --steps 1 --out a --overwrite");
  EXPECT_EQ(folder.read("a/events.csv"), "my notes\n");
  EXPECT_THAT(
      succeed("run figure-eight --steps 1 --set gravity.escape_radius=9 --out a --overwrite").err,
      HasSubstr("events.csv"));
  succeed("run figure-eight --steps 1 --out a --overwrite");
  EXPECT_THAT(folder.list("a"), Not(testing::Contains("events.csv")));
}

TEST_F(Dynamics, AnEnsembleGoesOnFromTheMembersThatItHas) {
  const std::string command =
      "run stability-map --set ensemble.vary.a.count=7 --set ensemble.vary.e.count=3 --until 30";
  EXPECT_EQ(json(command + " --threads 1 --out whole")["members"], 21);
  succeed(command + " --threads 3 --out parts");
  const std::string table = folder.read("whole/members.csv");
  folder.write("parts/members.csv", table.substr(0, table.find('\n', table.size() / 4) + 1));
  EXPECT_EQ(json("run parts --resume")["finished"], true);
  expect_same_run("parts", "whole");
  EXPECT_THAT(succeed(command + " --out parts --resume").err, HasSubstr("already finished"));
  expect_refusal(command + " --out parts", "already holds a run");
  expect_refusal(command + " --out parts --resume --dt 0.1", "does not hold this ensemble");
  expect_refusal("run figure-eight --out parts --resume", "is an ensemble");
}

TEST_F(Dynamics, TheBenchTimesEachJob) {
  const auto rows =
      json("bench --dynamics --n 32 --device cpu --precision double --seconds 0.01")["results"];
  ASSERT_EQ(rows.size(), 5);
  for (const auto& row : rows) EXPECT_GT(row["rate"], 0) << row;
}

}  // namespace
}  // namespace laplace::test
