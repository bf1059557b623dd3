// `laplace verify`: the built-in reference scenes, against their known answers.
#include <cmath>

#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "app/console/failure.hpp"
#include "app/verify/problems.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/registry.hpp"
#include "sim/io/source.hpp"
#include "sim/run/opencl_planning.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

constexpr std::string_view case_format = "{:<48}{:>20}{:>20}{:>11}  {}\n";

void verify(const ReferenceProblem& problem, const VerifyOptions& options, Json& cases) {
  io::Start start = io::load_start(problem.open(options.overrides));
  Simulation simulation(start.scene, std::move(start.state), start.placement);
  for (const Check& check : problem.checks) {
    run_to(simulation, check.time ? TimeSettings{.until = check.time} : simulation.scene().time);
    const double found = check.find(simulation);
    const bool passed = std::abs(found - check.expected) <= check.tolerance;
    const std::string name = fmt::format("{}: {}", problem.name, check.quantity);
    cases.push_back({{"name", name},
                     {"expected", check.expected},
                     {"found", found},
                     {"tolerance", check.tolerance},
                     {"passed", passed},
                     {"kernel", start.placement.kernel.name},
                     {"device", start.placement.device.id()}});
    if (options.json) continue;
    print(fmt::format(
        case_format, name, fmt::format("{:.13g}", check.expected), fmt::format("{:.13g}", found),
        fmt::format("{:g}", check.tolerance),
        fmt::format("{} on {}", passed ? "pass" : "FAIL", start.placement.device.id())));
  }
}

// Takes out those that the OpenCL back end cannot run, and says why.
Json skip_beyond_opencl(std::vector<ReferenceProblem>& problems, const VerifyOptions& options) {
  Json skipped = Json::array();
  std::erase_if(problems, [&](const ReferenceProblem& problem) {
    const Scene scene = problem.open(options.overrides).scene;
    if (!asks_for_opencl(scene)) return false;
    std::string reason = beyond_opencl(scene);
    const Device& device = find_opencl_device(scene.compute.device.value_or(DeviceRequest{}).index);
    if (scene.gravity() != nullptr && scene.gravity()->integrator->needs_double &&
        scene.compute.precision == Precision::float32 && reason.empty())
      reason = fmt::format("{} in single precision", scene.gravity()->integrator->name);
    if (scene.compute.precision == Precision::float64 && !device.traits.has_double &&
        reason.empty())
      reason = "double precision on this device";
    const auto needs_double = [](const Check& check) { return check.tolerance < 1e-9; };
    if (scene.compute.precision == Precision::float32 && reason.empty() &&
        std::ranges::any_of(problem.checks, needs_double))
      reason = "to its tolerance in single precision";
    if (reason.empty()) return false;
    note(fmt::format("skipped {}: the OpenCL back end does not run {}", problem.name, reason));
    skipped.push_back({{"name", problem.name}, {"reason", reason}});
    return true;
  });
  if (problems.empty())
    throw InputError("this device can run none of the problems: try --precision single");
  return skipped;
}

}  // namespace

int verify_command(const VerifyOptions& options) {
  std::vector<ReferenceProblem> chosen;
  for (const std::string& name : options.problems)
    chosen.push_back(find_row(reference_problems(), "problem", name));
  if (chosen.empty()) chosen.assign(reference_problems().begin(), reference_problems().end());
  const Json skipped =
      options.problems.empty() ? skip_beyond_opencl(chosen, options) : Json::array();
  // A setting that one of them cannot take should be refused before any has run.
  for (const ReferenceProblem& problem : chosen) place_scene(problem.open(options.overrides).scene);

  if (!options.json)
    print(fmt::format(case_format, "case", "expected", "found", "tolerance", "verdict"));
  Json cases = Json::array();
  for (const ReferenceProblem& problem : chosen) verify(problem, options, cases);
  const auto failures =
      std::ranges::count_if(cases, [](const Json& each) { return each["passed"] == false; });
  note(failures == 0 ? fmt::format("all {} cases pass", cases.size())
                     : fmt::format("{} of {} cases fail", failures, cases.size()));
  if (options.json)
    print(json_text({{"passed", failures == 0}, {"cases", cases}, {"skipped", skipped}}));
  return failures == 0 ? exit_success : exit_different;
}

}  // namespace laplace::app
