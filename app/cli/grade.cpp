#include "sim/check/grade/grade.hpp"

#include <fmt/format.h>

#include "app/cli/exercise_options.hpp"
#include "app/cli/stop_request.hpp"
#include "app/console/failure.hpp"
#include "app/console/terminal.hpp"
#include "sim/api/check.hpp"
#include "sim/bench/machine.hpp"
#include "sim/core/error.hpp"
#include "sim/run/report.hpp"

namespace laplace::app {
namespace {

check::Limits limits_for_marking(const GradeOptions& options) {
  const auto within = [](const char* flag, double value, double least, double most,
                         const char* unit) {
    if (value >= least && value <= most) return value;
    throw InputError(
        fmt::format("{} must be from {} to {} {}, not {}", flag, least, most, unit, value));
  };
  check::Limits limits;
  if (options.timeout) limits.seconds = within("--timeout", *options.timeout, 1, 86400, "seconds");
  // The compiler runs under this limit too.
  if (options.memory_gib) {
    const double gib = within("--memory", *options.memory_gib, 0.5, 1024, "GiB");
    limits.memory_bytes = static_cast<std::size_t>(gib * 0x1p30);
  }
  return limits;
}

}  // namespace

int grade_command(const GradeOptions& options) {
  if (options.out.empty()) throw InputError("--out needs the name of a folder");
  StopRequest stop(std::nullopt);
  check::grading::GradeRequest request{.exercise = options.name,
                                       .submissions = options.folder,
                                       .out = options.out,
                                       .overwrite = options.overwrite,
                                       .are_host_programs = options.host,
                                       .limits = limits_for_marking(options),
                                       .jobs = options.jobs,
                                       .should_stop = [&] { return stop.pending().has_value(); }};
  const Machine machine = read_machine({{"compute.device", options.device}});
  if (machine.opencl_device() != nullptr)
    throw InputError(
        "`grade` marks CUDA files, which do not run by OpenCL: use --device cuda or cpu");
  if (const std::string fault = machine.gpu_fault(); !fault.empty()) warn(fault);
  if (machine.why_no_gpu().empty()) request.gpu = machine.best_device();
  request.yardsticks = [&](const check::Exercise& exercise, const check::Rate& rate) {
    return measure_yardsticks(exercise, rate, *request.gpu);
  };

  stop.catch_signals();
  const auto marks = check::grading::grade_class(request);
  if (!marks) {
    const Stop cause = *stop.pending();
    note(fmt::format("Stopped by {}. No marks were written.", cause.cause));
    return cause.exit_status;
  }
  print(options.json ? json_text(check::grading::marks_as_json(*marks))
                     : fmt::format("{}: {}.\nThe marks, feedback and leaderboard are in {}.\n",
                                   marks->exercise, marks->summary(), options.out.string()));
  const bool has_a_verdict = marks->count("passed") + marks->count("failed") > 0;
  return has_a_verdict || marks->count("not checked") == 0 ? exit_success : exit_failed;
}

}  // namespace laplace::app
