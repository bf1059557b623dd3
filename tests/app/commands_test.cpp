#include "sim/io/hdf5.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using Potential = Cli;
using Bench = Cli;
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

TEST_F(Bench, TimesAndChecksEveryKernelThatCanRun) {
  const auto results = json("bench --n 300 --cells 200x50 --precision double")["results"];
  std::size_t runnable = 0;
  for (const auto& table : {gravity_kernels(), heat_kernels()}) {
    runnable += std::ranges::count_if(table, [](const KernelInfo& kernel) {
      return !kernel.is_wrong && why_unavailable(kernel).empty();
    });
  }
  EXPECT_EQ(results.size(), runnable);
  for (const auto& result : results) {
    const double work = result["problem"] == "gravity" ? 300 * 300 : 200 * 50;
    EXPECT_NEAR(result["rate"].get<double>() * result["median_ms"].get<double>() / 1e3, work, 1e-6);
    EXPECT_GT(result["error"].get<double>(), 0) << result;
    EXPECT_LT(result["error"].get<double>(), 1e-14) << result;
  }
}

TEST_F(Bench, Narrows) {
  const auto results = json("bench heat --kernel cpu-scalar --cells 16")["results"];
  ASSERT_EQ(results.size(), 2);
  EXPECT_GT(results[0]["error"].get<double>(), 1e-9) << "single precision has its rounding";
  EXPECT_LT(results[0]["error"].get<double>(), 1e-6);
  EXPECT_EQ(results[1]["precision"], "double");
  EXPECT_EQ(results[1]["size"], 256);
  EXPECT_LT(results[1]["error"].get<double>(), 1e-14);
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
