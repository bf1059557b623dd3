// Each scene in golden/ is run on every kernel and compared with the snapshot beside it.
// scripts/renew-golden rewrites the snapshots.
#include <fmt/format.h>

#include "tests/support/kernels.hpp"
#include "tests/support/process.hpp"

namespace laplace::test {
namespace {

class Golden : public EachKernel {
 protected:
  static void expect_as_stored(const std::string& name, std::string_view tolerance) {
    const Scratch folder;
    const Outcome outcome = shell(
        folder, fmt::format("laplace run '{0}.toml' --kernel {1} --precision {2} {4} --out a && "
                            "laplace diff a '{0}.h5' --scale {3}",
                            test_data("golden/" + name).string(), GetParam().kernel.name,
                            name_of(GetParam().precision), tolerance,
                            GetParam().kernel.is_tree ? "--theta 0"
                                                      : (is_opencl() ? "--device opencl" : "")));
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
};

class GoldenGravity : public Golden {};
class GoldenHeat : public Golden {};

TEST_P(GoldenGravity, MatchesTheStoredSnapshots) {
  for (const char* name : {"plummer", "cold-collapse", "collision"}) {
    expect_as_stored(name, is_single() ? "2e-6" : "1e-13");
  }
}

TEST_P(GoldenHeat, MatchesTheStoredSnapshots) {
  for (const char* name : {"plate", "ring"}) expect_as_stored(name, is_single() ? "2e-6" : "1e-14");
}

INSTANTIATE_TEST_SUITE_P(Each, GoldenGravity, testing::ValuesIn(gravity_cases()), case_name);
INSTANTIATE_TEST_SUITE_P(Each, GoldenHeat, testing::ValuesIn(heat_cases()), case_name);

}  // namespace
}  // namespace laplace::test
