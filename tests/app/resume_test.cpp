#include <csignal>
#include <thread>

#include <fmt/format.h>

#include "app/cli/stop_request.hpp"
#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

namespace fs = std::filesystem;

// Each takes about a second, and ends on a shortened step.
constexpr std::array long_scenes{
    "plummer --n 700 --precision single --device cpu --threads 1 --until 7.001 --every 40 "
    "--set output.diagnostics_every=7",
    "heat --cells 256x192 --device cpu --threads 1 --until 100.001 --every 500 "
    "--set output.diagnostics_every=70"};

class Resume : public Cli {
 protected:
  bool appears(const fs::path& file) const {
    return eventually([&] { return fs::exists(folder / file); });
  }

  void flip_a_bit(const fs::path& file, std::size_t from_end) const {
    std::string bytes = folder.read(file);
    bytes[bytes.size() - from_end] ^= 1;
    folder.write(file, bytes);
  }
};

TEST_F(Resume, AfterEachSignalEndsAsAnUnbrokenRun) {
  for (const std::string scene : long_scenes) {
    succeed("run " + scene + " --out whole --overwrite");
    fs::remove_all(folder / "broken");
    int snapshot = 0;
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
      if (snapshot > 0) snapshot = json("info broken")["snapshots"];
      Process process(folder, "exec laplace run " + scene + " --out broken --resume --json");
      ASSERT_TRUE(appears(fmt::format("broken/snap_{:06}.h5", snapshot++)));
      process.signal(signal);
      const Outcome outcome = process.wait();
      ASSERT_EQ(outcome.status, 128 + signal) << outcome;
      EXPECT_EQ(outcome.json()["finished"], false);
      EXPECT_EQ(json("info broken/checkpoint.h5")["step"], outcome.json()["steps"]);
    }
    succeed("run " + scene + " --out broken --resume");
    expect_same_run("broken", "whole");
  }
}

TEST_F(Resume, AfterKillsAtAnyMomentEndsAsAnUnbrokenRun) {
  Random random(1);
  for (const std::string scene : long_scenes) {
    succeed("run " + scene + " --out whole --overwrite");
    fs::remove_all(folder / "broken");
    const std::string command =
        "run " + scene + " --out broken --resume --set output.checkpoint_minutes=1e-9";
    int kills = 0;
    for (int attempt = 0; attempt < 12; ++attempt) {
      Process process(folder, "exec laplace " + command);
      std::this_thread::sleep_for(std::chrono::duration<double>(0.01 + 0.12 * random.uniform()));
      process.signal(SIGKILL);
      const Outcome outcome = process.wait();
      ASSERT_THAT(outcome.status, testing::AnyOf(0, -SIGKILL)) << outcome;
      EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));
      kills += outcome.status == 0 ? 0 : 1;
    }
    EXPECT_GT(kills, 0);
    succeed(command);
    expect_same_run("broken", "whole");
  }
}

TEST_F(Resume, AChainOfJobsWithNoTimeStillFinishesOnEveryDevice) {
  for (const std::string scene :
       {"collision --n 600 --steps 5 --every 2", "heat --cells 99x70 --steps 5 --every 2 --gzip"}) {
    succeed("run " + scene + " --out whole --overwrite");
    fs::remove_all(folder / "broken");
    const std::string command = "run " + scene + " --out broken --resume --max-wall 0s";
    for (int job = 0; job < 4; ++job) ASSERT_EQ(run(command).status, 75);
    succeed(command);
    expect_same_run("broken", "whole");
  }
}

TEST_F(Resume, ASignalDoesNotWaitForAVerySlowStep) {
  Process process(folder, "exec laplace run plummer --n 20000 --kernel cpu-scalar --out a");
  ASSERT_TRUE(appears("a/snap_000000.h5"));
  process.signal(SIGTERM);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.err, HasSubstr("unfinished"));
  succeed("export a/checkpoint.h5 --out stopped.csv");
  succeed("diff stopped.csv a/snap_000000.h5");
}

TEST_F(Resume, ExtendsAFinishedRunAndOtherwiseLeavesItAlone) {
  const std::string command = "run plummer --n 30 --every 4 --resume ";
  succeed(command + "--steps 16 --out whole");
  const auto first = json(command + "--steps 8 --out a");
  const auto written = fs::last_write_time(folder / "a/run.json");
  EXPECT_EQ(json(command + "--steps 8 --out a"), first);
  succeed(command + "--steps 5 --out a");
  EXPECT_EQ(fs::last_write_time(folder / "a/run.json"), written);
  succeed(command + "--until 0.0625 --out a");
  expect_same_run("a", "whole");
}

TEST_F(Resume, GoesOnFromAShortenedStep) {
  succeed("run plummer --n 30 --dt 0.125 --until 0.3125 --out a");
  const auto report = json("run a --resume --steps 5");
  EXPECT_EQ(report["time"], 0.5625);
  EXPECT_EQ(shell(folder, "cut -d, -f1,2 a/diagnostics.csv").out,
            "step,time\n0,0\n3,0.3125\n5,0.5625\n");
}

TEST_F(Resume, RefusesContradictionsByName) {
  const std::string command = "run plummer --n 30 --out a --resume ";
  succeed(command + "--steps 2");
  expect_refusal(command + "--softening 0.5", "gravity.softening is 0.5, and was 0.01");
  expect_refusal(command + "--dt 0.5", "time.dt");
  expect_refusal(command + "--G 2", "gravity.G");
  expect_refusal(command + "--set gravity.seed=2 --steps 2", "gravity.seed");
  expect_refusal("run heat --out a --resume", "a gravity problem");
  expect_refusal(command + "--overwrite", "choose one");
  EXPECT_EQ(json(command + "--steps 4 --every 1 --kernel cpu-scalar --precision single")["kernel"],
            "cpu-scalar");
}

TEST_F(Resume, NeedsNoInputFiles) {
  folder.write(
      "planets.csv",
      "name,mass (Msun),x (au),y (au),vx (km/s),vy (km/s)\nSun,1,0,0,0,0\nEarth,3e-6,1,0,0,29.8\n");
  folder.write("grid.txt", "1 2 3\n4 5 7\n");
  folder.write("plate.toml", "heat.initial_file = 'grid.txt'\noutput.interval = 0.01");
  for (const auto& [source, input] :
       {std::pair{"planets.csv --every 2", "planets.csv"}, {"plate.toml", "grid.txt"}}) {
    succeed(fmt::format("run {} --steps 8 --out whole --overwrite", source));
    succeed(fmt::format("run {} --steps 4 --out a --overwrite", source));
    fs::remove(folder / input);
    succeed(fmt::format("run {} --steps 6 --out a --resume", source));
    succeed("run a --steps 8 --resume");
    expect_same_run("a", "whole");
  }
}

TEST_F(Resume, GoesBackPastDamageAndMendsIt) {
  const std::string command = "run plummer --n 300 --steps 9 --every 3 --resume --out ";
  succeed(command + "whole");
  succeed(command + "a");
  fs::resize_file(folder / "a/snap_000003.h5", 5000);
  flip_a_bit("a/snap_000002.h5", 3000);
  folder.write("a/checkpoint.h5", "");
  folder.write("a/snap_000004.h5.partial", "half");
  folder.write("a/diagnostics.csv", folder.read("a/diagnostics.csv") + "12,0.4");
  const std::string messages = succeed(command + "a").err;
  EXPECT_THAT(messages, HasSubstr("snap_000003.h5 is damaged"));
  EXPECT_THAT(messages, HasSubstr("checksum"));
  EXPECT_THAT(messages, HasSubstr("resuming from a/snap_000001.h5"));
  EXPECT_THAT(folder.list("a/set-aside-1"),
              ElementsAre("checkpoint.h5", "diagnostics.csv", "snap_000002.h5", "snap_000003.h5"));
  fs::remove_all(folder / "a/set-aside-1");
  expect_same_run("a", "whole");
}

TEST_F(Resume, NoticesDamageToAnyObject) {
  for (const std::string scene : {"plummer --n 8", "heat --cells 3x2"}) {
    const std::string command = "run " + scene + " --steps 2 --resume --out ";
    succeed(command + "whole");
    const std::string bytes = folder.read("whole/snap_000001.h5");
    // Each object's header starts with this signature.
    for (auto at = bytes.find("OHDR"); at != std::string::npos; at = bytes.find("OHDR", at + 1)) {
      fs::copy(folder / "whole", folder / "a");
      flip_a_bit("a/snap_000001.h5", bytes.size() - at - 20);
      EXPECT_THAT(succeed(command + "a").err, HasSubstr("is damaged")) << at;
      fs::remove_all(folder / "a/set-aside-1");
      expect_same_run("a", "whole");
      fs::remove_all(folder / "a");
    }
    fs::remove_all(folder / "whole");
  }
}

TEST_F(Resume, NeverReplacesFilesThatItCannotAccountFor) {
  folder.write("a/diagnostics.csv", "mine");
  folder.write("a/snap_000000.h5", "mine too");
  expect_refusal("run heat --cells 4x4 --out a --resume", "cannot be resumed");
  EXPECT_EQ(folder.read("a/diagnostics.csv"), "mine");

  succeed("run heat --cells 4x4 --steps 3 --out b");
  ASSERT_EQ(shell(folder, "rm b/snap_*").status, 0);
  EXPECT_THAT(succeed("run b --resume").err, HasSubstr("already finished"));
  expect_refusal("run b --resume --steps 6", "no snapshot to extend");
}

TEST_F(Resume, RefusesAPassedEndAndAChangedInput) {
  folder.write("pair.txt", "1 0 0 0\n1 1 0 0\n");
  const std::string command = "run pair.txt --dt 0.01 --out a --resume ";
  ASSERT_EQ(run(command + "--steps 9 --max-wall 0").status, 75);
  expect_refusal(command + "--steps 0", "time.steps has passed");
  folder.write("pair.txt", "1 0 0 0\n2 1 0 0\n");
  expect_refusal(command + "--steps 9", "pair.txt has changed");
  EXPECT_EQ(json("run a --resume")["mass"], 2);
}

TEST_F(Resume, KeepsRowsThatSomeoneHasEdited) {
  succeed("run heat --cells 4x4 --steps 2 --every 1 --out a");
  const std::string edited = "# " + folder.read("a/diagnostics.csv");
  folder.write("a/diagnostics.csv", edited);
  succeed("run a --resume --steps 3");
  EXPECT_THAT(folder.read("a/diagnostics.csv"), testing::StartsWith(edited + "3,"));

  ASSERT_EQ(shell(folder, "sed -i '3,$d' a/diagnostics.csv").status, 0);
  EXPECT_THAT(succeed("run a --resume --steps 4").err,
              HasSubstr("lacks the rows from step 1 up to 3"));
}

TEST_F(Resume, AFileNameNeedNotBeUtf8) {
  for (const std::string name : {"caf\xe9.txt", "\xc4pfel \xdf.txt", "end\xe9"}) {
    folder.write(name, "1 0 0 0\n1 1 0 0\n");
    const std::string command = "run './" + name + "' --dt 0.01 --every 2 --resume --out ";
    succeed(command + "whole --steps 8");
    succeed(command + "a --steps 2");
    succeed(command + "a --steps 4");
    succeed("run a --resume --steps 6");
    fs::remove(folder / name);
    succeed(command + "a --steps 8");
    expect_same_run("a", "whole");
    shell(folder, "rm -r a whole");
  }
}

TEST_F(Resume, AProbesNameStaysOneField) {
  folder.write("a.toml", "heat = {cells = [4], probes = [{name = 'a;=1+1', at = 0.5}]}");
  succeed("run a.toml --steps 1 --out a");
  EXPECT_THAT(folder.read("a/diagnostics.csv"), HasSubstr(",max,\"probe_a;=1+1\",heat_flow_left,"));
  // As an earlier version wrote it.
  shell(folder, "sed -i 's/\"//g' a/diagnostics.csv");
  EXPECT_THAT(succeed("run a --resume --steps 2").err, Not(HasSubstr("warning")));
}

TEST_F(Resume, ATableWithoutHeatFlowsKeepsItsColumns) {
  folder.write("a.toml", "heat = {cells = [4], source = 2}\ntime.dt = 0.015625");
  succeed("run a.toml --steps 1 --out a");
  shell(folder, "cut -d, -f1-5 a/diagnostics.csv > old && mv old a/diagnostics.csv");
  EXPECT_THAT(succeed("run a --resume --steps 2").err, Not(HasSubstr("warning")));
  EXPECT_EQ(folder.read("a/diagnostics.csv"),
            "step,time,mean,min,max\n0,0,0,0,0\n1,0.015625,0.03125,0.03125,0.03125\n2,0.03125,0."
            "0625,0.0625,0.0625\n");
}

TEST(WallTime, TakesSlurmsForms) {
  for (const auto& [text, seconds] :
       std::vector<std::pair<std::string, double>>{{"30:00", 1800},
                                                   {"90:30", 5430},
                                                   {"1:30:00", 5400},
                                                   {"2-12", 216'000},
                                                   {"2-12:30", 217'800},
                                                   {"2-12:00:05", 216'005},
                                                   {"30", 30},
                                                   {"1e-3", 0.001},
                                                   {"1e-3s", 0.001},
                                                   {"1h30m", 5400}}) {
    EXPECT_EQ(app::parse_duration(text), seconds) << text;
  }
  for (const char* text : {"1:2:3:4", "2-", "-5", "1-2-3", ":30", "2-1:2:3:4", "1h:30", "1:-2"})
    EXPECT_THROW(app::parse_duration(text), InputError) << text;
}

TEST_F(Resume, WorksWithoutSnapshots) {
  const std::string command =
      "run heat --cells 9x9 --steps 4 --every 1 --no-snapshots --resume --out ";
  succeed(command + "whole");
  ASSERT_EQ(run(command + "a --max-wall 0").status, 75);
  EXPECT_THAT(succeed(command + "a").err, HasSubstr("checkpoint.h5, at step 1"));
  EXPECT_THAT(succeed(command + "a").err, HasSubstr("already finished"));
  expect_same_run("a", "whole");
}

// Never rewrite these files: they stand for what users have stored.
TEST_F(Resume, SnapshotsOfFormatOneStillResume) {
  for (const std::string problem : {"gravity", "heat", "fields", "shapes"}) {
    const fs::path fixtures = test_data("fixtures/format-1");
    fs::create_directory(folder / problem);
    fs::copy_file(fixtures / (problem + "-step10.h5"), folder / problem / "snap_000001.h5");
    EXPECT_THAT(succeed("run ./" + problem + " --resume --steps 25").err,
                Not(HasSubstr("damaged")));
    succeed(fmt::format("diff {0}/snap_000002.h5 '{1}/{0}-step25.h5' --scale 1e-13", problem,
                        fixtures.string()));
  }
}

using Failure = Resume;

TEST_F(Failure, AFullDiskKeepsEarlierOutputAndTheRunResumes) {
  const std::string command = "run heat --cells 100x100 --every 2 --resume --out ";
  succeed(command + "whole --steps 8");
  succeed(command + "a --steps 4");
  const Outcome outcome = shell(folder, "ulimit -f 30; laplace " + command + "a --steps 8");
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("snap_000003.h5: File too large"));
  EXPECT_THAT(folder.list("a"), Not(testing::Contains(HasSubstr("snap_000003"))));
  succeed(command + "a --steps 8");
  expect_same_run("a", "whole");
}

TEST_F(Failure, AnUnwritableFolderIsStatusThree) {
  folder.write("file", "");
  expect_refusal("run heat --cells 4x4 --out file/below", "cannot write to file/below", 3);
}

TEST_F(Failure, AFolderInUseIsRefused) {
  const std::string command = "run heat --cells 20x20 --steps 1e12 --out a";
  const Process first(folder, "exec laplace " + command);
  ASSERT_TRUE(appears("a/snap_000000.h5"));
  for (const char* flag : {"", " --resume", " --overwrite"})
    expect_refusal(command + flag, "in use");
  EXPECT_TRUE(fs::exists(folder / "a/snap_000000.h5"));
}

TEST_F(Failure, AFileSystemWithoutLocksStillWorks) {
  folder.write("mock.c",
               "#include <errno.h>\nint flock(int f, int o) { errno = ENOLCK; return -1; }");
  if (shell(folder, "cc -shared -fPIC mock.c -o mock.so").status != 0) {
    GTEST_SKIP() << "there is no C compiler to build a mock flock";
  }
  const Outcome outcome =
      shell(folder, "LD_PRELOAD=$PWD/mock.so laplace run heat --cells 4x4 --out a");
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("no locks"));
  EXPECT_EQ(json("info a")["snapshots"], 2);
}

TEST_F(Failure, ANonFiniteRunNamesTheStepAndKeepsItsLastGoodSnapshot) {
  folder.write("crash.txt", "1e-300 -7 0 0 1 0 0\n1e-300 7 0 0 -1 0 0\n");
  expect_refusal("run crash.txt --dt 1 --steps 50 --every 5 --out a", "non-finite at step 7", 3);
  EXPECT_EQ(json("info a")["step"], 5);
  EXPECT_EQ(nlohmann::json::parse(folder.read("a/run.json"))["finished"], false);

  // One cell gains 2^120 a step, and the sum of its four neighbours overflows once it holds 2^126.
  folder.write("hot.toml",
               "heat = {cells = [1, 1], walls.left.flux = '2^120'}\ncompute.precision = 'single'");
  expect_refusal("run hot.toml --dt 1 --steps 1000 --every 50 --out b", "non-finite at step 65", 3);
  EXPECT_EQ(json("info b")["step"], 50);
}

}  // namespace
}  // namespace laplace::test
