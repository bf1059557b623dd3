#include "sim/bench/bench.hpp"

#include <algorithm>

#include "app/cli/bench_output.hpp"
#include "sim/bench/heat_problem.hpp"
#include "sim/bench/heat_reference.hpp"
#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

using gravity::Want;
constexpr Precision single = Precision::float32;

class Bench : public Cli {
 protected:
  static constexpr const char* briefly = "bench --seconds 0.002 --threads 2 ";

  nlohmann::json rows(const std::string& arguments) const {
    return json(briefly + arguments)["results"];
  }

  // Floats must show their rounding. Doubles may match the reference to the bit.
  static void expect_rounding_error(const nlohmann::json& row) {
    const bool is_single = row["precision"] == "single";
    EXPECT_GE(row["error"].get<double>(), is_single ? 1e-9 : 0) << row;
    EXPECT_LT(row["error"].get<double>(), is_single ? 1e-6 : 1e-14) << row;
  }
};

TEST_F(Bench, TimesAndChecksEveryKernelThatCanRun) {
  const auto results = rows("--n 300 --theta 0 --cells 200x50 --precision double");
  std::size_t runnable = 0;
  for (const auto& table : {gravity_kernels(), heat_kernels()}) {
    runnable += std::ranges::count_if(table, [](const KernelInfo& kernel) {
      return !kernel.is_wrong && why_unavailable(kernel).empty();
    });
  }
  EXPECT_EQ(results.size(), runnable);
  for (const auto& row : results) {
    const double work = row["problem"] == "gravity" ? 300 * 300 : 200 * 50;
    EXPECT_NEAR(row["rate"].get<double>() * row["median_ms"].get<double>() / 1e3, work, 1e-6);
    EXPECT_GT(row["error"].get<double>(), 0) << row;
    expect_rounding_error(row);
  }
}

TEST_F(Bench, NarrowsAndTakesListsOfSizes) {
  const auto results = rows("heat --kernel cpu-simd --cells 16,30x7");
  ASSERT_EQ(results.size(), 4);
  EXPECT_EQ(results[1]["precision"], "double");
  EXPECT_EQ(results[1]["size"], 256);
  EXPECT_THAT(results[2]["cells"], ElementsAre(30, 7));
  for (const auto& row : results) {
    expect_rounding_error(row);
    EXPECT_TRUE(row.at("speedup").is_null()) << "the baseline did not run";
  }
}

TEST_F(Bench, SetsEachRowAgainstItsOwnBaselineAndCeilings) {
  const auto report =
      json(std::string(briefly) + "--kernel cpu-scalar,cpu-simd --n 100,200 --precision single");
  ASSERT_EQ(report["ceilings"].size(), 1);
  const auto& cpu = report["ceilings"][0];
  EXPECT_GT(cpu["bandwidth"].get<double>(), 0);
  EXPECT_TRUE(cpu.at("rsqrt").is_null());
  const auto& results = report["results"];
  ASSERT_EQ(results.size(), 4);
  for (const int k : {0, 1, 2, 3}) {
    const auto& row = results[k];
    const auto& baseline = results[k - k % 2];
    ASSERT_EQ(baseline["kernel"], "cpu-scalar");
    const double rate = row["rate"];
    const double fma = (row == baseline ? cpu.at("one_thread") : cpu)["fma_single"];
    EXPECT_DOUBLE_EQ(row["speedup"].get<double>(), rate / baseline["rate"].get<double>());
    EXPECT_DOUBLE_EQ(row["share"].get<double>(), rate / (fma / 13));
    EXPECT_EQ(row["bound"], "instructions");
  }
}

TEST_F(Bench, AutoIsWhatRunChooses) {
  const auto results = rows("--device cpu --kernel auto,cpu-scalar --n 4,100 --precision double");
  ASSERT_EQ(results.size(), 3) << "at 4 bodies the two are one row";
  EXPECT_EQ(results[0]["auto"], true);
  EXPECT_EQ(results[0]["kernel"], json("potential plummer --n 4 --device cpu")["kernel"]);
  EXPECT_EQ(results[1]["auto"], false);
  EXPECT_EQ(results[2]["auto"], true);
  EXPECT_EQ(results[2]["kernel"], json("potential plummer --n 100 --device cpu")["kernel"]);
}

TEST_F(Bench, ChecksThePotentialSolidsAndMaterials) {
  for (const std::string problem :
       {"--potential --n 600 --theta 0", "--cells 80x9x5", "--cells 5x6x80",
        "--materials --cells 230x31", "--materials --cells 9x80x7"}) {
    const auto results = rows(problem + " --device cpu");
    ASSERT_EQ(results.size(), problem.starts_with("--potential") ? 6 : 4) << problem;
    for (const auto& row : results) {
      expect_rounding_error(row);
      EXPECT_EQ(row["potential"], problem.starts_with("--potential"));
      EXPECT_EQ(row["materials"], problem.starts_with("--materials"));
    }
  }
}

TEST_F(Bench, ASweepMarksEachKernelsBestBlock) {
  if (survey_cuda().gpus.empty()) GTEST_SKIP() << "needs a GPU";
  const auto results = rows("--sweep --kernel auto --n 1000 --precision single");
  ASSERT_GT(results.size(), 3);
  const auto fastest =
      std::max_element(results.begin(), results.end(),
                       [](const auto& a, const auto& b) { return a["rate"] < b["rate"]; });
  int automatic = 0;
  for (const auto& row : results) {
    expect_rounding_error(row);
    EXPECT_EQ(row["best"], row == *fastest);
    automatic += row["auto"] == true ? 1 : 0;
  }
  EXPECT_EQ(automatic, 1);
}

TEST_F(Bench, PrintsATableOrCsv) {
  const std::string both = "--kernel cpu-scalar --n 50 --cells 8x6 --precision double";
  const std::string table = succeed(briefly + both).out;
  EXPECT_THAT(table, testing::StartsWith("ceilings of cpu"));
  EXPECT_THAT(table, testing::ContainsRegex("heat +cpu-scalar +double +8x6 .* 1\\.00 .*% memory"));

  const std::string csv = succeed(briefly + both + " --csv").out;
  const auto lines = split(trim(csv), '\n');
  ASSERT_EQ(lines.size(), 3);
  const auto heat_row = rows(both)[1];
  std::vector<std::string> keys;
  for (const auto& field : heat_row.items()) keys.push_back(field.key());
  EXPECT_THAT(split(lines[0], ','), testing::UnorderedElementsAreArray(keys));
  EXPECT_TRUE(lines[1].starts_with("gravity,50,,cpu-scalar,,double,cpu,")) << csv;
  EXPECT_TRUE(lines[2].starts_with("heat,48,8x6,cpu-scalar,,double,cpu,")) << csv;
}

TEST_F(Bench, NamesTheCauseOfBadInput) {
  for (const auto& [arguments, reason] : std::vector<std::pair<std::string, std::string>>{
           {"--kernel fast", "unknown kernel"},
           {"--sweep --block 64", "excludes"},
           {"--csv --json", "excludes"},
           {"--seconds 0", "--seconds must be"},
           {"--seconds nan", "--seconds must be"},
           {"--n 10,,20", "empty size"},
           {"--n 10,many", "gravity.n"},
           {"--cells 8,2x2x2x2", "heat.cells"},
           {"heat --potential", "--potential does not apply"},
           {"gravity --materials", "--materials does not apply"},
           {"--materials --kernel strided --cells 64", "cannot run this"},
           {"--forcing --cells 8x8,9x9", "one size"}}) {
    expect_refusal("bench " + arguments, reason);
  }
}

TEST_F(Bench, TimesEachKindOfFormula) {
  const auto rows = json("bench --formulas --cells 16 --seconds 0.01 --device cpu")["results"];
  ASSERT_EQ(rows.size(), 8);
  for (const auto& row : rows)
    EXPECT_NEAR(row["rate"].get<double>() * row["median_ms"].get<double>(), 256e3, 1e-6) << row;
}

TEST_F(Bench, TimesEachJobOfShapes) {
  const auto rows = json("bench --shapes --cells 12 --device cpu")["results"];
  ASSERT_EQ(rows.size(), 4);
  EXPECT_EQ(rows[3]["size"], 12 * 12 * 12);
  for (const auto& row : rows) EXPECT_GT(row["seconds"].get<double>(), 0) << row;
  expect_refusal("bench --shapes --cells 12x12", "the side of a cube");
}

TEST(BenchPlan, DefaultSizesShareAGroupAndSoABaseline) {
  const auto groups = plan_bench({.problem = "gravity", .precision = "single", .device = "cpu"});
  ASSERT_EQ(groups.size(), 1);
  ASSERT_EQ(groups[0].size(), 3);
  EXPECT_NE(groups[0][0].scene.gravity()->n, groups[0][1].scene.gravity()->n);
}

TEST(BenchCsv, QuotesWhatWouldBreakALine) {
  EXPECT_EQ(app::csv_line({{"a", "Xeon, 8\" wide"}, {"b", NAN}, {"c", 0.5}, {"d", true}}),
            "\"Xeon, 8\"\" wide\",,0.5,true\n");
}

TEST(BenchReference, SeesOneWrongCellInAnyCorner) {
  Scene scene = bench_scene(false, {{"heat.cells", "30x30x30"}});
  pose_heat_problem(scene, Filling::three_materials);
  const HeatReference reference(scene);
  heat::Field field({30, 30, 30}, Precision::float64);
  EXPECT_DOUBLE_EQ(reference.error_of(field, scene.heat()->grid(), Ranks::alone()), 1);
  for (const int corner : {0, 29, 29 * 30, 29 * 900, 26999}) {
    double& cell = std::get<std::vector<double>>(field.values)[corner];
    cell = NAN;
    EXPECT_TRUE(std::isnan(reference.error_of(field, scene.heat()->grid(), Ranks::alone())))
        << corner;
    cell = 0;
  }
}

TEST(BenchLimits, CountGravitysInstructionsAPair) {
  const auto counts = [](std::string_view kernel, Want want, double interactions) {
    return std::pair(interactions * gravity_demand(kernel, single, want).instructions,
                     interactions * gravity_demand(kernel, Precision::float64, want).instructions);
  };
  EXPECT_THAT(counts("tiled", Want::acceleration, 1), testing::Pair(13, 17));
  EXPECT_THAT(counts("symmetric", Want::acceleration, 2), testing::Pair(17, 21));
  EXPECT_THAT(counts("tiled", Want::potential, 1), testing::Pair(8, 12));
  EXPECT_THAT(counts("symmetric", Want::potential, 2), testing::Pair(9, 13));
}

TEST(BenchLimits, TheLeastOneBinds) {
  const Ceilings gpu{.bandwidth = 3600, .fma_single = 35000, .fma_double = 100, .rsqrt = 4000};
  const auto limit = [&](const Demand& demand, Precision precision = single) {
    const RateLimit least = least_limit(demand, gpu, precision);
    return std::pair(least.rate, least.bound);
  };
  const auto heat = [](const std::string& cells, Filling filling, int steps_per_pass) {
    Scene scene = bench_scene(false, {{"heat.cells", cells}});
    pose_heat_problem(scene, filling);
    return heat_demand(*scene.heat(), single, steps_per_pass);
  };
  using enum Filling;
  using testing::Pair;
  EXPECT_THAT(limit(gravity_demand("symmetric", single, Want::potential)),
              Pair(35000 / 4.5, "instructions"));
  EXPECT_THAT(limit(gravity_demand("tiled", single, Want::potential)), Pair(4000, "rsqrt"));
  EXPECT_THAT(limit({.instructions = 5}, Precision::float64), Pair(20, "instructions"));
  EXPECT_THAT(limit(heat("8x8", uniform, 1)), Pair(450, "memory"));
  EXPECT_THAT(limit(heat("8x8", three_materials, 2)), Pair(800, "memory"));
  EXPECT_THAT(limit(heat("8x8", uniform, 16)), Pair(7000, "instructions"));
  EXPECT_THAT(limit(heat("8x8", three_materials, 16)), Pair(5000, "instructions"));
  EXPECT_THAT(limit(heat("8x8x8", uniform, 16)), Pair(3500, "instructions"));
}

}  // namespace
}  // namespace laplace::test
