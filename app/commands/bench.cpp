#include "app/bench/bench.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/exit_status.hpp"
#include "app/report.hpp"
#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/core/text.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

struct Case {
  Scene scene;
  Placement placement;
};

// Large enough to fill the device, and small enough to finish in seconds.
io::Override default_size(bool is_gravity, const Placement& placement) {
  const bool is_double = placement.precision == Precision::float64;
  int bodies = placement.kernel.threaded ? 16384 : 4096;
  int side = placement.kernel.threaded ? 8192 : 2048;
  if (placement.device.is_cuda()) {
    bodies = (placement.device.multiprocessors >= 64 ? 1 << 20 : 1 << 18) / (is_double ? 4 : 1);
    side = placement.device.memory_bytes >= std::size_t{12} << 30U ? 16384 : 8192;
  }
  if (is_gravity) return {"gravity.n", std::to_string(bodies)};
  return {"heat.cells", fmt::format("{0}x{0}", side)};
}

Case make_case(const BenchOptions& options, bool is_gravity, const KernelInfo& kernel,
               const std::string& precision) {
  io::Overrides overrides{{"compute.kernel", std::string(kernel.name)},
                          {"compute.precision", precision}};
  for (const auto& [key, value] : {std::pair{"compute.block", options.block},
                                   {"compute.device", options.device},
                                   {"compute.threads", options.threads}}) {
    if (!value.empty()) overrides.push_back({key, value});
  }
  const auto plan = [&] {
    Scene scene = bench_scene(is_gravity, overrides);
    return Case{scene, place_scene(scene)};
  };
  if (is_gravity && !options.n.empty()) {
    overrides.push_back({"gravity.n", options.n});
  } else if (!is_gravity && !options.cells.empty()) {
    const bool is_one_side = parse_shape(options.cells).size() == 1;
    overrides.push_back(
        {"heat.cells", is_one_side ? options.cells + "x" + options.cells : options.cells});
  } else {
    overrides.push_back(default_size(is_gravity, plan().placement));
  }
  return plan();
}

// A size meant for a card would keep a CPU kernel busy for hours.
bool is_too_slow(const Case& planned) {
  const auto* gravity = planned.scene.gravity();
  if (planned.placement.device.is_cuda()) return false;
  if (gravity == nullptr)
    return planned.scene.heat()->cell_count() > 1 << 26 && !planned.placement.kernel.threaded;
  const double pairs = static_cast<double>(gravity->n) * gravity->n;
  return pairs > (planned.placement.kernel.threaded ? 1e10 * planned.placement.threads : 1.1e9);
}

bool is_named(const BenchOptions& options, std::string_view kernel) {
  return std::ranges::find(options.kernels, kernel) != options.kernels.end();
}

// Whether a kernel that the user did not name should run.
bool is_wanted(const BenchOptions& options, const KernelInfo& kernel, std::string_view problem) {
  const auto device = options.device.empty() ? std::nullopt : parse_device(options.device);
  if (kernel.is_wrong || !options.kernels.empty()) return false;
  if (device && device->processor != kernel.processor()) return false;
  const std::string reason = device ? "" : why_unavailable(kernel);
  if (!reason.empty()) note(fmt::format("skipped {} {}: {}", problem, kernel.name, reason));
  return reason.empty();
}

void add_cases(std::vector<Case>& cases, const BenchOptions& options, bool is_gravity) {
  std::vector<std::string> precisions{"single", "double"};
  if (!options.precision.empty()) precisions = {options.precision};
  const std::string_view problem = is_gravity ? "gravity" : "heat";
  std::vector<KernelInfo> kernels = is_gravity ? gravity_kernels() : heat_kernels();
  std::erase_if(kernels, [&](const KernelInfo& kernel) {
    return !is_named(options, kernel.name) && !is_wanted(options, kernel, problem);
  });
  for (const std::string& precision : precisions) {
    for (const KernelInfo& kernel : kernels) {
      const Case planned = make_case(options, is_gravity, kernel, precision);
      if (is_named(options, kernel.name) || !is_too_slow(planned)) {
        cases.push_back(planned);
      } else {
        note(fmt::format("skipped {} {}: too slow at this size; name it with --kernel to insist",
                         problem, kernel.name));
      }
    }
  }
}

std::vector<Case> plan_cases(const BenchOptions& options) {
  // A size for one problem alone narrows the run to that problem.
  const bool has_gravity = options.problem.empty() ? !options.n.empty() || options.cells.empty()
                                                   : options.problem == "gravity";
  const bool has_heat = options.problem.empty() ? !options.cells.empty() || options.n.empty()
                                                : options.problem == "heat";
  if (!has_gravity && !options.n.empty())
    throw InputError("--n does not apply to heat: use --cells");
  if (!has_heat && !options.cells.empty())
    throw InputError("--cells does not apply to gravity: use --n");
  std::vector<KernelInfo> known = has_gravity ? gravity_kernels() : heat_kernels();
  for (const KernelInfo& kernel : heat_kernels()) {
    if (has_heat && std::ranges::count(known, kernel.name, &KernelInfo::name) == 0) {
      known.push_back(kernel);
    }
  }
  for (const std::string& name : options.kernels) find_kernel(known, name);

  std::vector<Case> cases;
  if (has_gravity) add_cases(cases, options, true);
  if (has_heat) add_cases(cases, options, false);
  if (cases.empty()) throw InputError("no kernel here can run that size in reasonable time");
  return cases;
}

constexpr std::string_view row_format = "{:<9}{:<12}{:<11}{:>12}{:>7}{:>13}{:>8}{:>11}{:>10}\n";

Json run_case(const Case& planned, bool prints_row) {
  const auto* gravity = planned.scene.gravity();
  const auto* heat = planned.scene.heat();
  const Placement& placement = planned.placement;
  const Measurement result = measure_kernel(planned.scene, placement);
  const std::int64_t size = gravity != nullptr ? gravity->n : heat->cell_count();
  const double rate = result.work.amount / result.timing.median;
  if (prints_row) {
    print(fmt::format(
        row_format, problem_name(planned.scene), placement.kernel.name,
        name_of(placement.precision),
        gravity != nullptr ? std::to_string(size) : fmt::format("{}x{}", heat->nx(), heat->ny()),
        placement.kernel.takes_block() ? placement.block.text() : "-",
        fmt::format("{:.4g}", 1e3 * result.timing.median),
        fmt::format("{:.1f}%", 100 * result.timing.spread), fmt::format("{:.4g}", 1e-9 * rate),
        fmt::format("{:.1e}", result.error)));
  }
  Json entry{{"problem", problem_name(planned.scene)}, {"size", size}};
  if (heat != nullptr) entry["cells"] = {heat->nx(), heat->ny()};
  entry.update(placement_json(placement));
  entry.update({{"median_ms", 1e3 * result.timing.median},
                {"spread", result.timing.spread},
                {"rate", rate},
                {"error", result.error}});
  return entry;
}

}  // namespace

int bench_command(const BenchOptions& options) {
  if (options.forcing) return bench_forcing_command(options);
  if (parse_shape(options.cells).size() > 2)
    throw InputError("the kernels are raced on a 2D grid: write --cells 4096x4096");
  if (options.lessons) return bench_lessons_command(options);
  const std::vector<Case> cases = plan_cases(options);
  std::vector<std::string> devices;
  for (const Case& planned : cases) {
    const Device& device = planned.placement.device;
    if (std::ranges::count(devices, device.id()) > 0) continue;
    devices.push_back(device.id());
    note(fmt::format(
        "device {}: {}{}", device.id(), device.name,
        device.is_cuda() ? "" : fmt::format(", {} threads", planned.placement.threads)));
  }
  if (!options.json) {
    print(fmt::format(row_format, "problem", "kernel", "precision", "size", "block", "ms a step",
                      "spread", "G/s", "error"));
  }
  Json report{{"results", Json::array()}};
  for (const Case& planned : cases) report["results"].push_back(run_case(planned, !options.json));
  if (options.json) print(json_text(report));
  return exit_success;
}

}  // namespace laplace::app
