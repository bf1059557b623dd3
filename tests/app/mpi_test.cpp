// Real ranks, under mpirun. They use the GPU where there is one, all the same.
#include <csignal>

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

namespace fs = std::filesystem;

class Mpi : public Cli {
 protected:
  void SetUp() override {
    if (LAPLACE_HAS_MPI == 0) GTEST_SKIP() << "this build has no MPI";
    if (shell(folder, launcher() + " --version").status != 0)
      GTEST_SKIP() << launcher() << " is not on PATH";
  }

  // It must be that of the build's MPI.
  static std::string launcher() {
    const char* chosen = std::getenv("LAPLACE_TEST_MPIRUN");
    return chosen != nullptr ? chosen : "mpirun";
  }

  // Open MPI leaks, from plug-ins that it unloads before they could be named. MPICH needs none of
  // the other settings, and both heed the time limit.
  static std::string mpirun(int ranks) {
    return fmt::format(
        "ASAN_OPTIONS=detect_leaks=0 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
        "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe "
        "MPIEXEC_TIMEOUT=120 exec {} -n {} ",
        launcher(), ranks);
  }

  Outcome run_on(int ranks, const std::string& arguments) const {
    return shell(folder, mpirun(ranks) + "laplace " + arguments);
  }

  nlohmann::json json_on(int ranks, const std::string& arguments) const {
    const Outcome outcome = run_on(ranks, arguments + " --json");
    EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome;
    return outcome.json();
  }

  static void expect_one_message(const Outcome& outcome, int status, const std::string& reason) {
    EXPECT_EQ(outcome.status, status) << outcome;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
    EXPECT_EQ(outcome.err.find("error: "), outcome.err.rfind("error: ")) << outcome;
  }
};

constexpr const char* heat_run = "run heat --cells 301x203 --kernel auto --every 40 ";

TEST_F(Mpi, HeatWritesTheFilesOfOneRank) {
  for (const std::string& scene :
       {heat_run + std::string("--steps 100"),
        std::string("run heat-3d --cells 30x20x23 --steps 30 --every 20")}) {
    const auto alone = json(scene + " --out alone --overwrite");
    for (const int ranks : {1, 2, 3}) {
      const auto shared = json_on(ranks, scene + " --out shared --overwrite");
      EXPECT_EQ(shared["ranks"], ranks);
      EXPECT_EQ(shared["mean"], alone["mean"]);
      expect_same_run("shared", "alone");
    }
  }
}

TEST_F(Mpi, FieldsAndMeltingWriteTheFilesOfOneRankAndResume) {
  for (const std::string scene :
       {"run gray-scott --cells 96x131 --steps 50 --every 20",
        R"(run weld --cells 40x17 --steps 30 --every 20 --set 'heat.outputs=["flux","peak"]')"}) {
    succeed(scene + " --out alone --overwrite");
    fs::remove_all(folder / "shared");
    ASSERT_EQ(run_on(2, scene + " --out shared --max-wall 0s").status, 75);
    json_on(3, scene + " --out shared --resume");
    expect_same_run("shared", "alone");
  }
}

TEST_F(Mpi, AnEnsembleWritesTheTableOfOneRank) {
  const std::string scene =
      "run stability-map --set ensemble.vary.a.count=9 --set ensemble.vary.e.count=4 --until 20";
  succeed(scene + " --out alone");
  json_on(3, scene + " --out shared");
  expect_same_run("shared", "alone");
  const std::string table = folder.read("alone/members.csv");
  folder.write("shared/members.csv", table.substr(0, table.find('\n', table.size() / 3) + 1));
  json_on(2, "run shared --resume");
  expect_same_run("shared", "alone");
  expect_one_message(run_on(2, "run core-collapse --no-snapshots"), 2,
                     "does not run on several ranks");
}

TEST_F(Mpi, GravityAgreesWithOneRank) {
  const std::string tree = json("run plummer --steps 0 --no-snapshots --n 1001")["device"] == "cpu"
                               ? "cpu-tree"
                               : "tree";
  for (const std::string& scene :
       {std::string("run plummer --n 1001 --steps 9 --every 4 --precision double"),
        "run collision --n 3001 --steps 5 --precision double --kernel " + tree,
        std::string("run pythagorean --until 2")}) {
    succeed(scene + " --out alone --overwrite");
    for (const int ranks : {2, 3}) {
      json_on(ranks, scene + " --out shared --overwrite");
      succeed("diff shared alone --scale 1e-13");
    }
  }
}

constexpr const char* divided_run =
    "run collision --n 6001 --dt 0.05 --every 3 --force-error 1e-5 --set compute.divide=true ";

TEST_F(Mpi, DividedBodiesAgreeWithOneRankAndResume) {
  const auto alone = json(divided_run + std::string("--steps 9 --out alone"));
  const auto divided = json_on(3, divided_run + std::string("--steps 9 --out three"));
  succeed("diff three alone --scale 2e-4");
  EXPECT_NEAR(divided["half_mass_radius"], alone["half_mass_radius"], 1e-5);
  EXPECT_LT(divided["force_error_median"], 1e-5);

  json_on(3, divided_run + std::string("--steps 3 --out parts"));
  fs::copy(folder / "parts", folder / "others");
  ASSERT_EQ(run_on(3, "run parts --resume --steps 9 --max-wall 0s").status, 75);
  json_on(3, "run parts --resume --steps 9");
  expect_same_run("parts", "three");
  succeed("run others --resume --steps 6");
  json_on(2, "run others --resume --steps 9");
  succeed("diff others alone --scale 2e-4");
}

TEST_F(Mpi, DividedBodiesComeFromAnyInput) {
  folder.write("named.toml", R"(gravity.bodies = [{ name = "Sun", mass = 1 }, { mass = 0, a = 1 },
      { name = "Io", mass = 1e-3, a = 2, radius = 0.1 }, { mass = 1e-3, a = 3 }])");
  folder.write("ics.toml", "gravity.file = 'ics.hdf5'");
  succeed("run galaxy --n 1001 --steps 0 --out first");
  succeed("export first --out ics.hdf5");
  succeed("export first --out ics.csv");
  for (const std::string source : {"named.toml", "ics.toml", "ics.csv", "first/snap_000000.h5"}) {
    const std::string run = "run " + source +
                            " --theta 0 --dt 0.01 --steps 2 --precision double --set "
                            "compute.divide=true --overwrite --out ";
    succeed(run + "alone");
    json_on(3, run + "divided");
    succeed("diff divided alone --scale 1e-12");
    json_on(2, "run divided --resume --steps 3");
  }
}

TEST_F(Mpi, WhatCannotBeDividedIsRefusedByName) {
  const std::string run = "run plummer --n 500 --steps 1 --set compute.divide=true ";
  for (const auto& [options, reason] : std::initializer_list<std::array<std::string, 2>>{
           {"--kernel cpu-simd", "compute.divide needs a tree"},
           {"--set gravity.integrator=block-leapfrog",
            "cannot go with the integrator block-leapfrog"},
           {"--set gravity.escape_radius=9", "cannot go with gravity.escape_radius"},
           {"--n 1", "at least as many bodies as ranks"}})
    expect_one_message(run_on(2, run + options), 2, reason);
  expect_one_message(
      run_on(2,
             "run outer-solar-system --kernel cpu-tree --set compute.divide=true --set "
             "gravity.integrator=leapfrog --set 'gravity.belts=[{n = 2000000, a = [1, 2]}]'"),
      2, "belts are limited to 1,000,000");
  EXPECT_THAT(folder.list(), testing::IsEmpty());
}

TEST_F(Mpi, ImplicitAndSteadyHeatAgreeWithOneRank) {
  for (const std::string scene :
       {"run nafems-t4 --cells 200x301",
        "run heat-3d --cells 30x20x23 --set heat.method=implicit --dt 0.01 --steps 4 --every 2",
        "run weld --cells 40x17 --set heat.method=implicit --steps 4 --every 2"}) {
    succeed(scene + " --out alone --overwrite");
    json_on(3, scene + " --out shared --overwrite");
    succeed("diff shared alone --scale 1e-8");
  }
}

TEST_F(Mpi, ARunResumesOnAnotherNumberOfRanks) {
  for (const std::string& scene :
       {heat_run + std::string("--steps 90 --gzip"),
        std::string("run plummer --n 301 --device cpu --steps 9 --every 4")}) {
    succeed(scene + " --out whole --overwrite");
    fs::remove_all(folder / "parts");
    for (const int ranks : {3, 2, 1})
      ASSERT_EQ(run_on(ranks, scene + " --out parts --resume --max-wall 0s").status, 75);
    EXPECT_EQ(json_on(3, scene + " --out parts --resume")["finished"], true);
    succeed("diff parts whole");
    EXPECT_EQ(folder.read("parts/diagnostics.csv"), folder.read("whole/diagnostics.csv"));
  }
}

TEST_F(Mpi, DamageInOneSlabSendsAllRanksBack) {
  succeed(heat_run + std::string("--steps 120 --out whole"));
  succeed(heat_run + std::string("--steps 80 --out parts"));
  std::string bytes = folder.read("parts/snap_000002.h5");
  bytes[bytes.size() * 9 / 10] ^= 1;
  folder.write("parts/snap_000002.h5", bytes);
  const Outcome outcome = run_on(3, heat_run + std::string("--steps 120 --out parts --resume"));
  EXPECT_THAT(outcome.err, HasSubstr("snap_000002.h5 is damaged"));
  EXPECT_TRUE(folder.read("parts/set-aside-1/snap_000002.h5") == bytes);
  fs::remove_all(folder / "parts/set-aside-1");
  expect_same_run("parts", "whole");
}

TEST_F(Mpi, RanksStartFromTextAndFromSnapshots) {
  std::string rows;
  for (int y = 0; y < 11; ++y) rows += fmt::format("{} 1 {} 7\n", y * y, -y);
  folder.write("grid.txt", rows);
  folder.write("a.toml", "time.steps = 9\nheat.initial_file = 'grid.txt'");
  succeed("run a.toml --out alone");
  for (const std::string start : {"a.toml", "a.toml --set heat.initial_file=alone/snap_000000.h5",
                                  "alone/snap_000000.h5 --steps 9"}) {
    json_on(3, "run " + start + " --out shared --overwrite");
    succeed("diff shared alone");
  }
}

TEST_F(Mpi, RanksThatReadDifferentBodiesAreRefused) {
  succeed("export plummer --n 50 --out b0.csv");
  succeed("export plummer --n 50 --set gravity.seed=7 --out b1.csv");
  fs::create_symlink("/dev/fd/7", folder / "b.csv");
  expect_one_message(
      shell(folder,
            mpirun(2) +
                "sh -c 'exec laplace run b.csv --steps 1 7<b$OMPI_COMM_WORLD_RANK$PMI_RANK.csv'"),
      2, "the ranks have read different input");
}

TEST_F(Mpi, AGridTooLargeToParseOnEveryRankIsRefusedUnread) {
  fs::resize_file(folder.write("huge.txt", std::string(2'000'000, '1')), 100'000'001);
  expect_one_message(run_on(2, "run heat --set heat.initial_file=huge.txt"), 2,
                     "over 100 MB of text");
}

TEST_F(Mpi, ASignalToOneRankStopsAllWithACheckpoint) {
  Process job(
      folder,
      mpirun(3) +
          "sh -c 'echo $$ >pid$OMPI_COMM_WORLD_RANK$PMI_RANK; exec laplace run heat --cells "
          "301x203 --steps 1000000000 --out a'");
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "a/snap_000000.h5"); }));
  ASSERT_EQ(shell(folder, "kill -USR1 $(cat pid1)").status, 0);
  EXPECT_EQ(job.wait().status, 128 + SIGUSR1);
  EXPECT_EQ(json("info a/checkpoint.h5")["problem"], "heat");
}

TEST_F(Mpi, AFailureOnOneRankEndsAllWithOneMessage) {
  // Only the last rank's slab has such cells.
  expect_one_message(
      run_on(3, heat_run + std::string("--set 'heat.initial=sqrt(0.2 - y)' --set "
                                       "'heat.origin=[0,-0.7]' --set 'heat.size=[1,1]'")),
      2, "on rank 2: heat.initial is");
  // Only the first writes.
  folder.write("file", "");
  expect_one_message(run_on(3, heat_run + std::string("--steps 9 --out file/a")), 3,
                     "cannot write");
}

TEST_F(Mpi, AFailureOnAllRanksIsReportedAndRecordedOnce) {
  expect_one_message(run_on(3, "run no-such-scene"), 2, "error: unknown scene");
  expect_one_message(
      run_on(3, heat_run +
                    std::string("--dt 1e-9 --steps 99 --out a --set 'heat.source=sqrt(5e-8 - t)'")),
      3, "error: a temperature became non-finite");
  EXPECT_THAT(folder.read("a/run.json"), HasSubstr("non-finite"));
}

TEST_F(Mpi, WhatIsNotSharedIsRefusedByName) {
  expect_one_message(run_on(2, "run balcony"), 2, "does not run on several");
  expect_one_message(run_on(2, "potential plummer"), 2,
                     "`laplace potential` does not run on several");
  EXPECT_THAT(folder.list(), testing::IsEmpty());
}

TEST_F(Mpi, RanksWithDifferentArgumentsRunAlone) {
  const Outcome outcome = shell(
      folder,
      mpirun(2) +
          "sh -c 'exec laplace run plummer --n 9 --steps 1 --out r$OMPI_COMM_WORLD_RANK$PMI_RANK'");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(folder.list(), ElementsAre("r0", "r1"));
  EXPECT_EQ(nlohmann::json::parse(folder.read("r1/run.json"))["ranks"], 1);
}

TEST_F(Mpi, APlainRunNeverStartsMpi) {
  if (shell(folder, launcher() + " --version | grep -q HYDRA").status == 0)
    GTEST_SKIP() << "it needs Open MPI";
  // With this setting, starting Open MPI is a fatal error.
  const std::string command =
      "OMPI_MCA_pml=none-such SLURM_NTASKS=4 exec laplace run plummer --n 9 --steps 1 "
      "--no-snapshots";
  EXPECT_EQ(shell(folder, command).status, 0);
  EXPECT_NE(shell(folder, "PMI_SIZE=2 " + command).status, 0);
  EXPECT_EQ(shell(folder, "PMI_SIZE=2 LAPLACE_MPI=off " + command).status, 0);
}

TEST_F(Mpi, TheBenchmarkSharesAndChecksItsRows) {
  const auto rows = json_on(
      3, "bench --n 700 --cells 99x71 --materials --kernel auto --precision double --seconds 0.02")
      ["results"];
  ASSERT_EQ(rows.size(), 2);
  for (const auto& row : rows) {
    EXPECT_EQ(row["ranks"], 3);
    EXPECT_LT(row["error"].get<double>(), 1e-14);
  }
}

}  // namespace
}  // namespace laplace::test
