#include "sim/api/check.hpp"

#include <fmt/format.h>

#include "sim/bench/runner.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"

namespace laplace {
namespace {

std::vector<check::Yardstick> yardsticks_from_bench(const std::string& exercise,
                                                    std::array<int, 2> work, const Device& gpu) {
  const bool is_heat = exercise == "diffusion";
  BenchRequest request{.kernels = {"direct", "auto"},
                       .precision = "single",
                       .device = gpu.id(),
                       .potential = exercise == "potential"};
  if (is_heat) request.cells = fmt::format("{}x{}", work[0], work[1]);
  if (!is_heat) request.n = std::to_string(work[0]);
  const std::vector<BenchGroup> groups = plan_bench(request);
  check::Yardstick direct{"baseline"};
  check::Yardstick best{"best"};
  check::Yardstick limit{"limit"};
  const Effort effort{.warm_up_seconds = 0.1, .sample_seconds = 0.02, .enough_seconds = 0.3};
  run_bench(groups, measure_ceilings({groups[0][0].placement}), effort, [&](const BenchRow& row) {
    const std::string kernel(row.placement.kernel.name);
    if (row.found.rate() > best.per_second) best = {"best", kernel, row.found.rate()};
    if (kernel != "direct") return;
    direct = {"baseline", kernel, row.found.rate()};
    // Laplace's best may pass it, by taking several steps a pass or each pair once.
    limit = {"limit",
             fmt::format("{}, at {}", row.limit->bound, is_heat ? "one step a launch" : "N² pairs"),
             row.limit->rate};
  });
  return {direct, best, limit};
}

std::vector<check::Yardstick> yardsticks_from_reference(const check::Exercise& exercise,
                                                        const check::Rate& rate,
                                                        const Device& gpu) {
  const auto large = exercise.large_case(&gpu);
  if (!large || large->call.title != rate.size) return {};
  std::vector<check::Yardstick> yardsticks;
  const check::Report reference =
      check::check(exercise, {.submission = check::parse_solution(
                                  exercise.reference_file, exercise.reference, exercise.signature),
                              .on_cpu = false,
                              .gpu = gpu,
                              .thoroughness = check::Thoroughness::quick});
  if (reference.rate)
    yardsticks.push_back({"baseline", "the worked solution", reference.rate->per_second});
  // Each array must cross the memory bus once at least.
  double bytes = 0;
  for (const check::Array& array : large->call.arguments)
    bytes += static_cast<double>(array.bytes.size());
  const double bandwidth = measure_ceilings({Placement{.device = gpu}})[0].whole.bandwidth;
  yardsticks.push_back({"limit", "memory", exercise.work_of(large->call) * bandwidth / bytes});
  return yardsticks;
}

}  // namespace

void choose_device_for_check(check::Request& request, const Machine& machine) {
  const check::Solution& solution = request.submission.solution;
  const bool is_source = request.command.empty();
  const Processor own = solution.is_opencl() ? Processor::opencl : Processor::cuda;
  if (is_source && machine.device && machine.device->processor != Processor::cpu &&
      machine.device->processor != own)
    throw InputError(
        fmt::format("device '{}' does not run {}: use --device {} or cpu", machine.device->text(),
                    solution.is_opencl() ? "a .cl file" : "CUDA source", name_of(own)));
  if (solution.is_opencl() && solution.is_host_program)
    throw InputError("--host is for a .cu file");
  const Device& device =
      is_source ? machine.device_for_file(solution.file.string()) : machine.best_device();
  if (!device.is_cpu()) request.gpu = device;
  if (const std::string fault = machine.gpu_fault(); !fault.empty() && !solution.is_opencl())
    warn(fault);
}

std::vector<check::Yardstick> measure_yardsticks(const check::Exercise& exercise,
                                                 const check::Rate& rate, const Device& gpu) {
  const std::string& name = exercise.name;
  if (exercise.file.empty() && (name == "potential" || name == "forces" || name == "diffusion"))
    return yardsticks_from_bench(name, rate.work, gpu);
  // The worked solutions are CUDA.
  return gpu.is_cuda() ? yardsticks_from_reference(exercise, rate, gpu)
                       : std::vector<check::Yardstick>();
}

check::Report check_solution(const check::Exercise& exercise, const check::Request& request) {
  check::Report report = check::check(exercise, request);
  if (!report.rate || !request.gpu) return report;
  try {
    report.rate->beside = measure_yardsticks(exercise, *report.rate, *request.gpu);
  } catch (const std::exception&) {
    report.not_checked.push_back("The speed of Laplace's own kernels: " + describe_current_error());
  }
  return report;
}

}  // namespace laplace
