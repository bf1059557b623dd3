#include "sim/io/hdf5.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using Potential = Cli;
using Info = Cli;

TEST_F(Potential, ListsEveryBodyInInputOrder) {
  folder.write("pair.txt", "1 0 0 0\n3 0 2 0\n");
  const auto report = json("potential pair.txt --G 2 --out a.csv");
  EXPECT_EQ(report["n"], 2);
  EXPECT_EQ(report["mass"], 4);
  EXPECT_EQ(report["potential"], -3);
  EXPECT_EQ(folder.read("a.csv"), "id,potential,ax,ay,az\n0,-3,0,1.5,0\n1,-1,0,-0.5,0\n");
  EXPECT_EQ(succeed("potential pair.txt --only potential").out, "id,potential\n0,-1.5\n1,-0.5\n");
  expect_refusal("potential pair.txt --out a.csv", "--overwrite");

  succeed("potential pair.txt --out a.h5");
  EXPECT_THAT(io::hdf5::open_file(folder / "a.h5").dataset("PartType1/Acceleration").read<double>(),
              ElementsAre(0, 0.75, 0, 0, -0.25, 0));
}

TEST_F(Potential, OfASnapshotIsTheRunsOwn) {
  const auto ran = json("run plummer --n 100 --steps 5");
  EXPECT_EQ(json("potential out/plummer")["potential"], ran["potential"]);
}

TEST_F(Info, SaysWhyAKernelIsUnavailable) {
  const auto report = shell(folder, "CUDA_VISIBLE_DEVICES= laplace info --json").json();
  for (const auto& kernel : report["kernels"]) {
    const bool is_cpu = kernel["name"].get<std::string>().starts_with("cpu");
    EXPECT_EQ(kernel["available"], is_cpu);
    EXPECT_EQ(kernel.contains("reason"), !is_cpu);
  }
  EXPECT_THAT(succeed("info").out, HasSubstr("collision"));
}

}  // namespace
}  // namespace laplace::test
