// Inline PTX keeps these kernels from the CPU's checker, so that only the GPU judges them.
#include "sim/device/device.hpp"
#include "tests/support/cli.hpp"

namespace laplace::test {
namespace {

class CheckOnGpu : public Cli {
 protected:
  void SetUp() override {
    if (survey_cuda().gpus.empty()) GTEST_SKIP() << survey_cuda().why_none;
  }

  nlohmann::json check_body(const std::string& body, const std::string& options = "") const {
    folder.write("mine.cu",
                 "__global__ void vector_add(int n, const float* a, const float* b, float* c) {\n"
                 "  int lane;\n  asm(\"mov.u32 %0, %%tid.x;\" : \"=r\"(lane));\n"
                 "  const int i = blockIdx.x * blockDim.x + lane;\n" +
                     body + "\n}\n");
    return run("check vector-add mine.cu --json " + options).json();
  }
};

TEST_F(CheckOnGpu, PassesAndTimesARightKernel) {
  const nlohmann::json report = check_body("if (i < n) c[i] = a[i] + b[i];");
  EXPECT_EQ(report["passed"], true) << report;
  EXPECT_FALSE(report["rate"].is_null()) << report;
}

TEST_F(CheckOnGpu, NamesWhatGoesWrongThere) {
  for (const auto& [body, kind] : std::vector<std::pair<std::string, std::string>>{
           {"if (i < n) c[i] = a[i] - b[i];", "wrong-answer"},
           {"c[i] = i < n ? a[i] + b[i] : 0;", "out-of-bounds"},
           {"if (i < n) c[i + (1L << 40)] = a[i] + b[i];", "out-of-bounds"},
           {"if (i < n) __trap();", "crash"},
           {"while (*(volatile const float*)a != 12345) {}", "timeout"}}) {
    const nlohmann::json report = check_body(body, "--timeout 8");
    EXPECT_EQ(report["passed"], false) << body << report;
    ASSERT_FALSE(report["findings"].empty()) << body << report;
    EXPECT_EQ(report["findings"][0]["kind"], kind) << body << report;
  }
}

TEST_F(CheckOnGpu, PassesEveryWorkedSolutionWithARate) {
  for (const std::string name :
       {"vector-add", "reduction", "histogram", "potential", "forces", "diffusion"}) {
    for (const std::string host : {"", " --host"}) {
      if (!host.empty() && name != "vector-add" && name != "diffusion") continue;
      const std::string place = name + (host.empty() ? "" : "-host");
      succeed("exercise " + name + " --solution --out " + place + host);
      const nlohmann::json report = json("check " + name + " " + place + "/*.cu" + host);
      EXPECT_EQ(report["passed"], true) << report;
      EXPECT_FALSE(report["rate"].is_null()) << report;
    }
  }
}

}  // namespace
}  // namespace laplace::test
