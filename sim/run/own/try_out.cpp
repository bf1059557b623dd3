#include "sim/run/own/try_out.hpp"

#include <algorithm>
#include <future>

#include <fmt/format.h>

#include "sim/check/arrays.hpp"
#include "sim/check/check.hpp"
#include "sim/check/judge/judge.hpp"
#include "sim/check/opencl/dialect.hpp"
#include "sim/check/runners.hpp"
#include "sim/check/unwatched.hpp"
#include "sim/core/error.hpp"
#include "sim/core/random.hpp"
#include "sim/core/text.hpp"

namespace laplace {
namespace {

using check::Finding;

// Long enough for nvcc, or for a slow machine that is busy with the window.
constexpr check::Limits try_out_limits{.seconds = 15};

bool did_not_finish(const Finding& finding) {
  return finding.kind == "compile" || finding.kind == "timeout" || finding.kind == "crash";
}

bool forbids_run(const Finding& finding) {
  return did_not_finish(finding) || finding.kind == "out-of-bounds";
}

// Its answers are not looked at.
check::Case case_of_size(const check::Exercise& exercise, std::array<int, 2> work) {
  namespace arrays = check::arrays;
  using enum check::Element;
  Random random(1);
  const auto noise = [&](std::size_t /*index*/) { return random.uniform(); };
  const auto [nx, ny] = work;
  if (exercise.signature.dimensions == 2) {
    const std::vector shape{static_cast<std::size_t>(ny) + 2, static_cast<std::size_t>(nx) + 2};
    return {fmt::format("{}×{}", nx, ny),
            work,
            {arrays::scalar(int32, nx), arrays::scalar(int32, ny), arrays::scalar(float32, 0.5),
             arrays::scalar(float32, 0.25), arrays::scalar(float32, 1),
             arrays::make(float32, shape), arrays::make(float32, shape)}};
  }
  const auto n = static_cast<std::size_t>(nx);
  const auto lanes = static_cast<std::size_t>(exercise.signature.parameters.back().lanes);
  return {"n = " + format_count(nx),
          work,
          {arrays::scalar(int32, nx), arrays::generate(float32, {n, 4}, noise),
           arrays::scalar(float32, 0.05), arrays::make(float32, {n, lanes})}};
}

check::Report watch_on_cpu(const check::Exercise& exercise, const check::Solution& solution) {
  return check::check(exercise, {.submission = {solution},
                                 .timed = false,
                                 .thoroughness = check::Thoroughness::quick,
                                 .limits = try_out_limits});
}

Finding unchecked(const std::vector<std::string>& reasons) {
  return {"compile", 0, reasons.empty() ? "It could not be run." : reasons.front()};
}

std::vector<Finding> try_for_cpu(const check::Exercise& exercise, const check::Solution& solution,
                                 const check::Case& sized) {
  auto launched = std::async(std::launch::async, [&] {
    return check::run_unwatched(solution, exercise.signature, sized, try_out_limits).findings;
  });
  check::Report report = watch_on_cpu(exercise, solution);
  if (report.verdict == check::Verdict::not_checked) return {unchecked(report.not_checked)};
  if (std::ranges::none_of(report.findings, forbids_run))
    std::ranges::move(launched.get(), std::back_inserter(report.findings));
  return report.findings;
}

// All in one child, since starting CUDA takes most of the time.
std::vector<Finding> run_cases_on_gpu(const check::Exercise& exercise,
                                      const check::Solution& solution, check::Case sized,
                                      const Device& gpu) {
  const check::LaunchRule& rule = solution.launch;
  std::vector<check::Case> cases =
      exercise.cases(check::Thoroughness::quick,
                     {rule.block[0] * rule.per_thread[0], rule.block[1] * rule.per_thread[1]});
  std::vector<check::Answers> answers;
  answers.reserve(cases.size());
  for (const check::Case& call : cases) answers.push_back(exercise.answers(call));
  cases.push_back(std::move(sized));
  const check::Outcome outcome =
      check::run_on_device(solution, exercise.signature, cases, try_out_limits, gpu, false);
  if (!outcome.findings.empty()) return outcome.findings;
  if (outcome.results.size() < cases.size() || outcome.results.back().empty())
    return {unchecked(outcome.not_checked)};

  std::vector<check::judge::Attempt> attempts;
  for (std::size_t k = 0; k < answers.size(); ++k)
    attempts.push_back({&cases[k], &answers[k], &outcome.results[k]});
  std::vector<Finding> findings;
  for (auto& diagnosis : check::judge::judge_answers(exercise, &solution, attempts, true))
    findings.push_back(std::move(diagnosis.finding));
  return findings;
}

// The CPU's checker names lines, and sees a race that the GPU happens to get right. Whether the
// kernel compiles and ends is for the GPU to say.
std::vector<Finding> try_for_gpu(const check::Exercise& exercise, const check::Solution& solution,
                                 check::Case sized, const Device& gpu) {
  auto watched = std::async(std::launch::async, [&] {
    try {
      return watch_on_cpu(exercise, solution).findings;
    } catch (const InputError&) {
      return std::vector<Finding>();  // there is no host compiler
    }
  });
  const std::vector<Finding> on_gpu = run_cases_on_gpu(exercise, solution, std::move(sized), gpu);
  std::vector<Finding> findings = watched.get();
  std::erase_if(findings, did_not_finish);
  if (findings.empty()) return on_gpu;
  if (std::ranges::none_of(findings, forbids_run))
    std::ranges::copy_if(on_gpu, std::back_inserter(findings), forbids_run);
  return findings;
}

}  // namespace

std::array<int, 2> size_to_try(std::array<int, 2> work, bool is_gravity, const Device& device) {
  const int most = is_gravity ? (device.is_cuda() ? 1 << 17 : 1 << 12) : 1 << 10;
  const int period = is_gravity ? 1 << 10 : 1 << 8;
  for (int& count : work) count = count > most ? most + count % period : std::max(count, 1);
  return work;
}

KernelVerdict try_out_kernel(const check::Exercise& exercise, const check::Solution& solution,
                             const Device& device, std::array<int, 2> work) {
  check::Case sized = case_of_size(exercise, work);
  std::vector<Finding> findings = device.is_cpu()
                                      ? try_for_cpu(exercise, solution, sized)
                                      : try_for_gpu(exercise, solution, std::move(sized), device);
  if (solution.is_opencl()) check::reword_for_opencl(findings);
  return verdict_of(findings);
}

KernelVerdict verdict_of(const std::vector<Finding>& findings) {
  KernelVerdict verdict;
  for (const Finding& finding : findings) {
    if (finding.may_follow && !forbids_run(finding)) continue;
    merge_verdicts(verdict,
                   {!forbids_run(finding), {{finding.line, finding.message, finding.hint}}});
  }
  return verdict;
}

void merge_verdicts(KernelVerdict& verdict, const KernelVerdict& other) {
  std::vector<KernelFault> added = other.faults;
  std::erase_if(added, [&](const KernelFault& fault) {
    return std::ranges::any_of(verdict.faults, [&](const KernelFault& known) {
      return known.line == fault.line && known.message == fault.message;
    });
  });
  const bool goes_first = verdict.may_run && !other.may_run;
  verdict.faults.insert(goes_first ? verdict.faults.begin() : verdict.faults.end(), added.begin(),
                        added.end());
  verdict.may_run = verdict.may_run && other.may_run;
}

}  // namespace laplace
