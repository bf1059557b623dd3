#include "tests/support/kernels.hpp"

#include <algorithm>

#include "sim/run/planning.hpp"

namespace laplace::test {
namespace {

std::vector<KernelCase> in_both_precisions(const std::vector<KernelInfo>& kernels) {
  std::vector<KernelCase> cases;
  for (const KernelInfo& kernel : kernels) {
    if (kernel.is_wrong) continue;
    cases.push_back({kernel, Precision::float32});
    cases.push_back({kernel, Precision::float64});
  }
  return cases;
}

Placement place_case(const KernelCase& which, std::optional<Block> block, int threads) {
  const Compute compute{.kernel = std::string(which.kernel.name),
                        .block = block,
                        .threads = threads,
                        .precision = which.precision};
  return place(compute, {which.kernel}, {which.kernel.name});
}

}  // namespace

std::vector<KernelCase> gravity_cases() {
  return in_both_precisions(gravity_kernels());
}

std::vector<KernelCase> heat_cases() {
  return in_both_precisions(heat_kernels());
}

std::ostream& operator<<(std::ostream& stream, const KernelCase& which) {
  return stream << which.kernel.name << "-" << name_of(which.precision);
}

std::string case_name(const testing::TestParamInfo<KernelCase>& info) {
  std::string name = testing::PrintToString(info.param);
  std::ranges::replace(name, '-', '_');
  return name;
}

void EachKernel::SetUp() {
  const std::string reason = why_unavailable(GetParam().kernel);
  if (!reason.empty()) GTEST_SKIP() << reason;
}

std::vector<Placement> EachKernel::placements(const std::vector<Block>& blocks) {
  if (!GetParam().kernel.takes_block()) {
    if (!GetParam().kernel.threaded) return {usual_placement()};
    return {place_case(GetParam(), {}, 1), place_case(GetParam(), {}, 3)};
  }
  std::vector<Placement> all{usual_placement()};
  for (const Block block : blocks) all.push_back(place_case(GetParam(), block, 0));
  return all;
}

Placement EachKernel::usual_placement() {
  return place_case(GetParam(), {}, 1);
}

io::Overrides EachKernel::choose_kernel() {
  io::Overrides choice{{"compute.kernel", std::string(GetParam().kernel.name)},
                       {"compute.precision", std::string(name_of(GetParam().precision))},
                       {"compute.threads", "1"}};
  if (GetParam().kernel.is_tree) choice.push_back({"gravity.theta", "0"});
  return choice;
}

}  // namespace laplace::test
