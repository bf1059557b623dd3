// `laplace exercise`, and what `laplace check` makes of the files that it writes.
#include "sim/check/check.hpp"
#include "sim/device/device.hpp"
#include "tests/check/student_kernels.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

class Handouts : public Cli {};

TEST_F(Handouts, AreListedWithTheirDeclarations) {
  const nlohmann::json list = json("exercise")["exercises"];
  std::vector<std::string> names;
  for (const auto& row : list) names.push_back(row["name"]);
  EXPECT_THAT(names, ElementsAre("vector-add", "reduction", "histogram", "potential", "forces",
                                 "diffusion"));
  EXPECT_EQ(list[3]["signature"],
            "__global__ void potential(int n, const float4* bodies, float eps, float* phi)");
  EXPECT_THAT(succeed("exercise").out, HasSubstr("histogram"));
}

TEST_F(Handouts, NeverReplaceAStudentsWork) {
  succeed("exercise potential");
  succeed("exercise potential");
  EXPECT_THAT(folder.list("potential"), ElementsAre("potential.cu", "potential.md"));
  folder.write("potential/potential.cu", "an evening's work");
  std::filesystem::remove(folder / "potential/potential.md");
  expect_refusal("exercise potential", "potential.cu exists");
  expect_refusal("exercise potential --solution", "potential.cu exists");
  EXPECT_THAT(folder.list("potential"), ElementsAre("potential.cu"));
  EXPECT_EQ(folder.read("potential/potential.cu"), "an evening's work");
}

TEST_F(Handouts, BadUsageIsRefusedByName) {
  folder.write("mine.cu", student::vector_add().text);
  expect_refusal("exercise potental", "did you mean 'potential'");
  expect_refusal("exercise potential --lang cobol", "unknown language 'cobol'");
  expect_refusal("exercise --solution", "name the exercise");
  expect_refusal("exercise potential --out mine.cu", "cannot make the folder mine.cu");
  expect_refusal("check potential", "give a .cu or .cl file");
  expect_refusal("check potential absent.cu", "cannot read absent.cu");
  expect_refusal("check potential .", "it is a folder");
  expect_refusal("check potential mine.py", "-- python");
  expect_refusal("check potential mine.cu -- true", "not both");
  expect_refusal("check potential --host -- true", "--host is for a .cu file");
  expect_refusal("check potential --", "give a command");
  expect_refusal("check potential -- ./absent", "cannot start ./absent");
  expect_refusal("check potential mine.cu --timeout nan", "--timeout");
  expect_refusal("check potential mine.cu --device tpu", "tpu");
}

class EachHandout : public Cli, public testing::WithParamInterface<std::string> {
 protected:
  // The report on what `laplace exercise` writes with these options.
  nlohmann::json check_handout(const std::string& solution, const std::string& host, int status,
                               const std::string& device = "cpu") const {
    const std::string file = json("exercise " + GetParam() + " --out out" + solution + host + " " +
                                  solution + " " + host)["file"];
    const Outcome outcome =
        run("check " + GetParam() + " " + file + " --json --device " + device + " " + host);
    EXPECT_EQ(outcome.status, status) << outcome;
    return outcome.json();
  }
};

TEST_P(EachHandout, SkeletonCompilesAndFails) {
  for (const std::string host : {"", "--host"}) {
    const nlohmann::json findings = check_handout("", host, 1)["findings"];
    ASSERT_FALSE(findings.empty());
    for (const auto& finding : findings)
      EXPECT_THAT(finding["kind"].get<std::string>(), testing::AnyOf("unwritten", "host"))
          << findings;
  }
}

TEST_P(EachHandout, SolutionPassesWithNoAdvice) {
  for (const std::string host : {"", "--host"}) {
    const nlohmann::json report = check_handout("--solution", host, 0);
    EXPECT_EQ(report["passed"], true);
    EXPECT_EQ(report["advice"], nlohmann::json::array());
    EXPECT_EQ(report["ran_on"], nlohmann::json::array({"cpu"}));
    EXPECT_TRUE(report["rate"].is_null());
  }
}

TEST_P(EachHandout, SolutionIsTimedOnAGpuBesideItsYardsticks) {
  if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  EXPECT_TRUE(check_handout("", "", 1, "cuda")["rate"].is_null());
  const nlohmann::json report = check_handout("--solution", "", 0, "cuda");
  EXPECT_EQ(report["ran_on"], nlohmann::json::array({"cpu", "cuda:0"}));
  EXPECT_EQ(report["not_checked"], nlohmann::json::array());
  ASSERT_TRUE(report["rate"].is_number()) << report;
  EXPECT_GT(report["rate"].get<double>(), 0);
  std::vector<std::string> roles;
  for (const auto& other : report["timing"]["beside"]) {
    roles.push_back(other["role"]);
    EXPECT_GT(other["rate"].get<double>(), 0) << other;
  }
  if (GetParam() == "potential" || GetParam() == "forces" || GetParam() == "diffusion") {
    ASSERT_THAT(roles, ElementsAre("baseline", "best", "limit"));
    EXPECT_EQ(report["timing"]["beside"][0]["name"], "direct");
  } else {
    EXPECT_THAT(roles, ElementsAre("baseline", "limit"));
  }
}

INSTANTIATE_TEST_SUITE_P(Of, EachHandout,
                         testing::Values("vector-add", "reduction", "histogram", "potential",
                                         "forces", "diffusion"),
                         [](const auto& which) {
                           return which.param.substr(0, which.param.find('-'));
                         });

TEST_F(Handouts, AKernelThatIsWrongOnlyAtTheTimedSizeGetsNoRateOnAGpu) {
  if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  folder.write("mine.cu", student::vector_add().with("int i", "unsigned short i").text);
  const Outcome outcome = run("check vector-add mine.cu --json");
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_TRUE(outcome.json()["rate"].is_null());
  EXPECT_THAT(outcome.out, HasSubstr("The smaller cases pass"));
}

TEST(ReportText, GivesTheRateAsAShareOfEachYardstick) {
  check::Report report{.verdict = check::Verdict::passed, .ran_on = {"cpu", "cuda:0"}};
  report.rate = {
      5e11,
      "interactions",
      0.01,
      "n = 8",
      {8, 1},
      "A GPU",
      {{"baseline", "direct", 4e11}, {"best", "symmetric", 1e12}, {"limit", "rsqrt", 2e12}}};
  const std::string text = check::to_text(report);
  for (const char* part : {"500 G interactions/s", "125%", "50%", "25%", "direct", "symmetric"})
    EXPECT_THAT(text, HasSubstr(part));
}

check::Submission parse_for_grid(std::string bytes) {
  return check::parse_solution("mine.cu", std::move(bytes), {.dimensions = 2});
}

TEST(SolutionFile, IsReadHoweverItWasSaved) {
  const std::string text = "// laplace: block=32x8 per_thread=4 shared=4096\nint x;\n";
  std::string wide = "\xFF\xFE";
  for (const char letter : text) wide += {letter, '\0'};
  for (const std::string& bytes :
       {text, "\xEF\xBB\xBF" + text, wide, "// caf\xE9\r\n" + text,
        std::string("int x;\r/* Laplace : block = 32 × 8, per_thread = 1x4; shared=4096 */\r")}) {
    const check::Submission submission = parse_for_grid(bytes);
    EXPECT_TRUE(submission.errors.empty()) << bytes;
    EXPECT_THAT(submission.solution.text, HasSubstr("int x;\n"));
    EXPECT_THAT(submission.solution.launch.block, ElementsAre(32, 8));
    EXPECT_THAT(submission.solution.launch.per_thread, ElementsAre(1, 4));
    EXPECT_EQ(submission.solution.launch.shared_bytes, 4096);
  }
}

TEST(SolutionFile, ProseAboutLaplaceSetsNothing) {
  const check::Submission submission =
      parse_for_grid("// Laplace: the five-point stencil\nchar s[] = \"// laplace: block=4x4\";");
  EXPECT_TRUE(submission.errors.empty());
  EXPECT_THAT(submission.solution.launch.block, ElementsAre(16, 16));
}

TEST(SolutionFile, ThatCannotBeRunSaysWhy) {
  for (const auto& [bytes, reason] : std::vector<std::pair<std::string, std::string>>{
           {"\n", "empty"},
           {"%PDF-1.4", "a document"},
           {std::string("\x7F"
                        "ELF\0",
                        5),
            "not text"},
           {std::string(2 << 20, 'x'), "larger than 1 MiB"},
           {"// laplace: block=64x32", "1,024"},
           {"// laplace: block=0", "above 0"},
           {"// laplace: blok=32", "did you mean 'block'"},
           {"// laplace: shared=-1", "number of bytes"},
           {"// laplace: block=8x8\n// laplace: block=4x4", "set twice"}}) {
    const std::vector<check::Finding> errors = parse_for_grid(bytes).errors;
    ASSERT_EQ(errors.size(), 1) << reason;
    EXPECT_EQ(errors[0].kind, "compile");
    EXPECT_THAT(errors[0].message, HasSubstr(reason));
  }
}

}  // namespace
}  // namespace laplace::test
