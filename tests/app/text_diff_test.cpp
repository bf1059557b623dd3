// Checking someone's own program against Laplace, through text.
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using Export = Cli;

class TextDiff : public Cli {
 protected:
  void SetUp() override {
    folder.write(
        "plate.toml",
        "heat = {cells = [3, 2], size = [3, 2], origin = [0.5, 0.5], initial = 'x + 10*y'}");
    folder.write("pair.txt", "1 0 0 0 0 0 0\n3 2 0 0 0 1 0\n");
    succeed("run plate.toml --steps 0 --out plate");
    succeed("run pair.txt --steps 0 --out pair");
  }
};

TEST_F(Export, BodiesReadBackExactly) {
  succeed("run collision --n 50 --steps 3 --precision double --out a");
  for (const std::string file : {"a.csv", "a.txt"}) {
    succeed("export a --out " + file);
    succeed("run " + file + " --softening 0.04 --steps 0 --out b --overwrite");
    succeed("diff b/snap_000000.h5 a/snap_000001.h5 --tol Time:atol=1");
    expect_refusal("export a --out " + file, "--overwrite");
  }
}

TEST_F(Export, UnitsTravelWithTheTable) {
  for (const std::string units : {"si", "au-day-msun", "au-year-msun", "kpc-kms-msun"}) {
    succeed("run plummer --n 5 --softening 0 --steps 0 --out a --overwrite --units " + units);
    for (const std::string file : {"a.csv", "a.txt"}) {
      succeed("export a --overwrite --out " + file);
      succeed("run " + file + " --steps 0 --out b --overwrite");
      succeed("diff b a");
      expect_refusal("export " + file + " --overwrite --out " + file, "own input");
    }
  }
}

TEST_F(Export, GridsReadBackExactly) {
  for (const std::string cells : {"7x5", "2x1", "1x3"}) {
    succeed("run heat --steps 3 --out a --overwrite --cells " + cells);
    for (const std::string file : {"a.csv", "a.txt"}) {
      succeed("export a --overwrite --out " + file);
      succeed("run heat --steps 0 --out b --overwrite --cells " + cells +
              " --set heat.initial_file=" + file);
      succeed("diff b/snap_000000.h5 a/snap_000001.h5 --tol Time:rtol=1");
    }
  }
}

TEST_F(Export, NamesStayText) {
  folder.write("in.csv", "name,m,x,y,z\n=SUM(A1),1,0,0,0\n\"a, \"\"b\"\" <c>\",1,1,0,0\n");
  succeed("export in.csv --out out.csv");
  EXPECT_EQ(folder.read("out.csv"),
            "id,m,x,y,z,vx,vy,vz,name\n0,1,0,0,0,0,0,0,\"'=SUM(A1)\"\n1,1,1,0,0,0,0,0,\"a, "
            "\"\"b\"\" <c>\"\n");
  succeed("run in.csv --steps 0 --out a");
  succeed("run out.csv --steps 0 --out b");
  succeed("diff a b");
  EXPECT_THAT(folder.read("a/run.xdmf"), Not(HasSubstr("<c>")));
}

TEST_F(TextDiff, AGridMayBeTransposedAndHaveAGhostRing) {
  folder.write("plain.txt", "11 12 13\n21 22 23\n");
  folder.write("ringed.txt", "0 0 0 0\n0 11 21 0\n0 12 22 0\n0 13 23 0\n0 0 0 0\n");
  succeed("diff plain.txt plate");
  succeed("diff plain.txt ringed.txt --transpose --trim 1");
  succeed("diff ringed.txt ringed.txt --trim 1");
  succeed("diff ringed.txt plate --transpose --trim 1");
  succeed("diff plate ringed.txt --transpose --trim 1");
  succeed("diff ringed.txt plain.txt --transpose --trim 1");
  const Outcome outcome = run("diff ringed.txt plate --trim 1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("(3, 2) against (2, 3)"));
  expect_refusal("diff plain.txt plate --trim 1", "leaves nothing");
  expect_refusal("diff plate plate --trim 1", "text grid");
}

TEST_F(TextDiff, NanInAGridIsADifference) {
  folder.write("a.txt", "11 12 13\n21 nan 23\n");
  const Outcome outcome = run("diff a.txt plate --atol 1e9");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("[1, 1]"));
}

TEST_F(TextDiff, TablesCompareSharedColumnsAndNameTheRest) {
  folder.write("a.csv", "Potential,X,Mass,charge\n-1.5,0,1,9\n-0.5,2.001,3,9\n");
  const Outcome outcome = run("diff a.csv pair");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("FAIL  x: 1 of 2 differ; worst at [1]"));
  EXPECT_THAT(outcome.out, HasSubstr("skip  charge: only in a.csv"));
  const auto report = json("diff a.csv pair --tol x:atol=0.01");
  EXPECT_EQ(report["datasets"].size(), 3);
  EXPECT_EQ(report["skipped"].size(), 7);
  succeed("diff pair.txt pair");
  succeed("diff pair/diagnostics.csv pair/diagnostics.csv");
}

TEST_F(TextDiff, TablesNeverPassOnNothing) {
  folder.write("other.csv", "id,charge\n0,1\n1,1\n");
  folder.write("short.csv", "m,x\n1,0\n");
  expect_refusal("diff other.csv pair", "share no column");
  EXPECT_EQ(run("diff short.csv pair").status, 1);
}

TEST_F(TextDiff, ParametersSweep) {
  folder.write(
      "sweep.toml",
      "parameters.level = 1\nheat = {cells = [2, 2], initial = '2*level'}\ntime.steps = 0");
  EXPECT_EQ(json("run sweep.toml --set parameters.level=3.5")["mean"], 7);
}

}  // namespace
}  // namespace laplace::test
