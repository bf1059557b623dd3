#include "tests/support/kernels.hpp"

#include <algorithm>

#include "sim/device/opencl/survey.hpp"
#include "sim/run/planning.hpp"

namespace laplace::test {
namespace {

std::vector<KernelCase> in_both_precisions(const std::vector<KernelInfo>& kernels,
                                           bool has_opencl) {
  std::vector<KernelCase> cases;
  for (const KernelInfo& kernel : kernels) {
    if (kernel.is_wrong) continue;
    for (const Precision precision : {Precision::float32, Precision::float64}) {
      cases.push_back({kernel, precision});
      if (has_opencl && kernel.runs_on(Processor::opencl))
        cases.push_back({kernel, precision, true});
    }
  }
  return cases;
}

Placement place_case(const KernelCase& which, std::optional<Block> block, int threads) {
  const Compute compute{
      .device = which.is_opencl ? std::optional(DeviceRequest{Processor::opencl}) : std::nullopt,
      .kernel = std::string(which.kernel.name),
      .block = block,
      .threads = threads,
      .precision = which.precision};
  return place(compute, {which.kernel}, {which.kernel.name});
}

}  // namespace

std::vector<KernelCase> gravity_cases(bool with_opencl) {
  return in_both_precisions(gravity_kernels(), with_opencl);
}

std::vector<KernelCase> heat_cases(bool with_opencl) {
  return in_both_precisions(heat_kernels(), with_opencl);
}

std::ostream& operator<<(std::ostream& stream, const KernelCase& which) {
  return stream << (which.is_opencl ? "opencl-" : "") << which.kernel.name << "-"
                << name_of(which.precision);
}

std::string case_name(const testing::TestParamInfo<KernelCase>& info) {
  std::string name = testing::PrintToString(info.param);
  std::ranges::replace(name, '-', '_');
  return name;
}

void EachKernel::SetUp() {
  if (is_opencl()) {
    const Device* device = opencl::survey().first_device();
    if (device == nullptr) GTEST_SKIP() << opencl::survey().why_none();
    if (!is_single() && !device->traits.has_double)
      GTEST_SKIP() << "the device has no double precision";
    return;
  }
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
  if (is_opencl()) choice.push_back({"compute.device", "opencl"});
  if (GetParam().kernel.is_tree) choice.push_back({"gravity.theta", "0"});
  return choice;
}

}  // namespace laplace::test
