// Materials, methods and integrators, through the command line.
#include <fmt/format.h>

#include "sim/core/text.hpp"
#include "sim/device/device.hpp"
#include "sim/io/snapshot/snapshot.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using RealProblems = Cli;

std::vector<std::string> devices() {
  if (survey_cuda().gpus.empty()) return {"cpu"};
  return {"cpu", "cuda"};
}

TEST_F(RealProblems, VerifyPassesOnEachDevice) {
  for (const std::string& device : devices()) {
    const auto cases = json("verify --device " + device)["cases"];
    EXPECT_EQ(cases.size(), 74);
    for (const auto& each : cases) {
      EXPECT_EQ(each["passed"], true) << each;
    }
    const auto is_on_device = [&](const auto& each) {
      return each["device"].template get<std::string>().starts_with(device);
    };
    EXPECT_EQ(std::ranges::count_if(cases, is_on_device), 74);
  }
}

TEST_F(RealProblems, MeltingResumesToTheSameBytes) {
  for (const std::string scene :
       {"weld --cells 100x40 --dt 0.005", "freezing --cells 90x60 --dt 2000",
        "freezing --cells 45x30 --set heat.method=implicit"}) {
    SCOPED_TRACE(scene);
    const std::string command = "run " + scene + " --every 4";
    succeed(command + " --steps 12 --threads 1 --out whole --overwrite");
    succeed(command + " --steps 4 --out parts --overwrite");
    succeed(command + " --steps 12 --out parts --resume");
    expect_same_run("parts", "whole");
  }
}

TEST_F(RealProblems, VerifyFailsOnAWrongAnswer) {
  const Outcome outcome = run("verify nafems-t4 --cells 6x10");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FAIL"));
  expect_refusal("verify nafems-t5", "did you mean 'nafems-t");
}

TEST_F(RealProblems, EveryMethodResumesToTheSameBytes) {
  for (const std::string& device : devices()) {
    for (const std::string scene :
         {"heat-3d --cells 12x10x9 --steps 40 --every 10",
          "heat-3d --cells 12x10x9 --set heat.method=implicit --dt 0.7 --until 5.5 --every 2",
          "nafems-t3 --cells 30 --until 20 --set output.interval=5",
          "pythagorean --until 17 --every 100",
          "pythagorean --until 17 --set output.interval=0.1e1 --set output.diagnostics_every=7",
          "figure-eight --set gravity.integrator=yoshida4 --until 1.005 --every 20"}) {
      const std::string command = "run " + scene + " --device " + device;
      succeed(command + " --out whole --overwrite");
      shell(
          folder,
          "rm -rf part; cp -r whole part; cd part; rm run.json; ls snap* | tail -n +3 | xargs rm");
      EXPECT_THAT(succeed(command + " --out part --resume --threads 1").err,
                  HasSubstr("snap_000001"));
      EXPECT_EQ(shell(folder, "diff -rq -x run.json whole part").out, "") << command;
    }
  }
}

TEST_F(RealProblems, Ias15LandsOnEachInterval) {
  EXPECT_EQ(json("run figure-eight --until 0.3 --set output.interval=0.1 --out a")["time"], 0.3);
  EXPECT_THAT(folder.list("a"), testing::Contains("snap_000003.h5"));
  EXPECT_THAT(folder.list("a"), Not(testing::Contains("snap_000004.h5")));
  EXPECT_EQ(io::read_snapshot_header(folder / "a/snap_000002.h5").clock.time, 0.2);
  EXPECT_EQ(json("run figure-eight --steps 5 --no-snapshots")["steps"], 5);
}

TEST_F(RealProblems, ProbesAndFlowsAreInTheSummaryAndTheDiagnostics) {
  const auto report =
      json(R"(run nafems-t4 --cells 60x100 --set 'heat.probes.0.name=E, "edge"' --out a)");
  EXPECT_NEAR(report["probes"]["E, \"edge\""], 18.25, 0.02);
  EXPECT_GT(report["kernel_seconds"], 0);
  const auto& flow = report["heat_flow"];
  EXPECT_EQ(flow["left"], 0);
  EXPECT_NEAR(
      flow["bottom"].get<double>() + flow["right"].get<double>() + flow["top"].get<double>(), 0,
      1e-8);
  EXPECT_THAT(
      folder.read("a/diagnostics.csv"),
      testing::StartsWith(
          R"(step,time,mean,min,max,"probe_E, ""edge""")"
          ",heat_flow_left,heat_flow_right,heat_flow_bottom,heat_flow_top,source_power\n0,0,"));
  EXPECT_THAT(folder.list("a"),
              ElementsAre("diagnostics.csv", "run.json", "run.xdmf", "snap_000000.h5"));
  succeed("export nafems-t4 --cells 60x100 --out a.txt");
  succeed("diff a.txt a/snap_000000.h5 --scale 1e-9");
}

TEST_F(RealProblems, BarsAndBlocksReadBackWhatTheyExport) {
  for (const std::string scene :
       {"nafems-t3 --cells 9", "heat-3d --cells 5x4x3 --precision double"}) {
    succeed("run " + scene + " --steps 3 --out a --overwrite");
    succeed("export a --out a.csv --overwrite");
    for (const std::string file : {"a.csv", "a/snap_000001.h5"}) {
      succeed("run " + scene + " --steps 0 --out b --overwrite --set heat.initial_file=" + file);
      succeed("diff a.csv b/snap_000000.h5");
    }
  }
}

TEST_F(RealProblems, AnOlderRunKeepsItsColumns) {
  succeed("run plummer --n 20 --steps 2 --out a");
  shell(folder, "cut -d, -f1-12 a/diagnostics.csv >old; mv old a/diagnostics.csv");
  succeed("run plummer --n 20 --steps 4 --out a --resume");
  const std::string rows = folder.read("a/diagnostics.csv");
  for (const std::string_view row : split(trim(rows), '\n')) EXPECT_EQ(split(row, ',').size(), 12);
}

TEST_F(RealProblems, ALargeEnergyErrorGetsAWarningAndARemedy) {
  const std::string messages =
      succeed("run pythagorean --set gravity.integrator=leapfrog --until 20 --no-snapshots").err;
  EXPECT_THAT(messages, testing::AllOf(HasSubstr("passed 1%"), HasSubstr("ias15")));
  EXPECT_THAT(succeed("run pythagorean --until 20 --no-snapshots").err, Not(HasSubstr("warning")));
}

TEST_F(RealProblems, TheEnergyWarningIgnoresBulkMotionAndRounding) {
  folder.write("moving.csv", "m,x,y,z,vx,vy,vz\n1,0,0,0,100,0,0\n1e-3,1.99,0,0,100,0.0709,0\n");
  EXPECT_THAT(succeed("run moving.csv --until 20 --no-snapshots").err,
              HasSubstr("1% about the centre of mass"));
  folder.write("parabola.csv",
               "m,x,y,z,vx,vy,vz\n1,-1,0,0,0,-0.7071067811865476,0\n"
               "1,1,0,0,0,0.7071067811865476,0\n");
  EXPECT_THAT(
      succeed("run parabola.csv --set gravity.integrator=ias15 --until 20 --no-snapshots").err,
      Not(HasSubstr("warning")));
}

TEST_F(RealProblems, AnAutomaticStepThatMayMisleadGetsAWarning) {
  folder.write("comet.csv", "m,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n0,2,0,0,0,0.07,0\n");
  for (const std::string scene :
       {"comet.csv --until 1", "nafems-t3 --cells 2 --set heat.walls.right.temperature=100"}) {
    EXPECT_THAT(succeed("run " + scene + " --dt auto --no-snapshots").err,
                HasSubstr("the automatic dt"));
    EXPECT_THAT(succeed("run " + scene + " --dt 0.1 --no-snapshots").err,
                Not(HasSubstr("warning")));
  }
}

TEST_F(RealProblems, ARunInPhysicalUnitsStatesItsUnitOfTime) {
  const Outcome outcome =
      succeed("run plummer --n 9 --steps 1 --set gravity.units=kpc-kms-msun --no-snapshots --json");
  EXPECT_THAT(outcome.err, HasSubstr("the unit of time is 978 Myr"));
  EXPECT_NEAR(outcome.json()["time_unit_seconds"], 3.0857e16, 1e12);
  EXPECT_THAT(succeed("run outer-solar-system --steps 1 --no-snapshots").err,
              HasSubstr("the unit of time is 1 day"));
}

TEST_F(RealProblems, ManyRegionsCoverEachOtherInOrder) {
  std::string scene = "[heat]\ncells = [250, 40]\nsize = [250, 1]\n";
  for (int k = 0; k < 250; ++k)
    scene += fmt::format("[[heat.regions]]\nwhere = 'abs(x - {0} - 1) < 1'\ninitial = {0}\n", k);
  folder.write("a.toml", scene);
  EXPECT_EQ(json("run a.toml --steps 0 --no-snapshots")["mean"], 124.5);
}

TEST_F(RealProblems, ADiffusivityAmongSiValuesGetsAWarning) {
  folder.write("a.toml", "[heat]\ncells = [4]\ndiffusivity = 1e-5\n");
  for (const std::string extra :
       {"walls.left={convection=25, ambient=0}", R"(regions=[{where="x>0.5", conductivity=50}])"}) {
    EXPECT_THAT(succeed("run a.toml --steps 0 --no-snapshots --set 'heat." + extra + "'").err,
                testing::AllOf(HasSubstr("warning"), HasSubstr("diffusivity")));
  }
}

TEST_F(RealProblems, ATransientSnapshotSettlesAndAHeldWallKeepsItsValueIntoTheCorner) {
  folder.write("a.toml", R"([heat]
cells = [8, 8]
walls = { left = { temperature = 0 }, top = { temperature = 60 } }
probes = [{ name = "top", at = [0.01, 1] }])");
  succeed("run a.toml --steps 5 --out a");
  const auto report = json("run a --set heat.method=steady --no-snapshots");
  EXPECT_NEAR(report["mean"], 30, 1e-7);
  EXPECT_EQ(report["probes"]["top"], 60);
}

TEST_F(RealProblems, MistakesAreNamed) {
  for (const auto& [arguments, reason] : std::initializer_list<std::pair<std::string, std::string>>{
           {"nafems-t3 --set heat.walls.top.flux=1", "a 1D grid has no such wall"},
           {"nafems-t3 --set heat.source=y", "no y axis"},
           {"nafems-t3 --set heat.initial=t", "cannot vary with t"},
           {"nafems-t3 --set heat.method=steady", "no steady state"},
           {"nafems-t3 --set heat.probes.0.at=0.2", "outside the body"},
           {"nafems-t3 --set heat.walls.left.convection=5", "ambient = 20"},
           {"nafems-t3 --set 'heat.source=1/(x-x)'", "source is not finite"},
           {"nafems-t3 --kernel fused", "this scene has a 1D grid"},
           {"nafems-t4 --set heat.walls.top.convection=-1", "0 or more"},
           {"nafems-t4 --set heat.walls.top.convection=x-0.3",
            "heat.walls.top.convection is -0.29"},
           {"iso-10211 --set heat.regions.1.conductivty=1", "did you mean 'conductivity'"},
           {"iso-10211 --set heat.probes.1.name=A", "another probe"},
           {"heat-3d --cells 9000x9000x9000", "9000×9000×9000"},
           {"pythagorean --n 5", "cannot go with bodies"},
           {"pythagorean --set gravity.bodies.0.position=1", "[x, y, z]"}}) {
    expect_refusal("run " + arguments + " --no-snapshots", reason);
  }
  EXPECT_THAT(succeed("run iso-10211 --cells 50x4 --no-snapshots").err,
              HasSubstr("heat.regions.2 has no cells"));
}

}  // namespace
}  // namespace laplace::test
