#include "sim/check/check.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/check/judge/judge.hpp"
#include "sim/check/opencl/dialect.hpp"
#include "sim/check/runners.hpp"

namespace laplace::check {
namespace {

// The runner's findings and the judge's, with the causes before what follows from them.
std::vector<Finding> causes_first(const std::vector<Finding>& observed,
                                  const std::vector<judge::Diagnosis>& diagnoses) {
  using enum judge::Diagnosis::Weight;
  std::vector<Finding> findings;
  for (const judge::Diagnosis& diagnosis : diagnoses) {
    if (diagnosis.weight == cause) findings.push_back(diagnosis.finding);
  }
  findings.insert(findings.end(), observed.begin(), observed.end());
  for (const judge::Diagnosis& diagnosis : diagnoses) {
    Finding finding = diagnosis.finding;
    const bool follows = diagnosis.weight == symptom && !observed.empty();
    if (diagnosis.weight == cause ||
        (follows && std::ranges::count(observed, finding.kind, &Finding::kind) > 0)) {
      continue;
    }
    finding.may_follow = follows;
    if (follows) finding.hint = "This may follow from what is above. Mend that first.";
    findings.push_back(std::move(finding));
  }
  return findings;
}

class Checker {
 public:
  Checker(const Exercise& exercise, const Request& request)
      : exercise_(exercise),
        request_(request),
        solution_(request.command.empty() ? &request.submission.solution : nullptr) {
    report_.exercise = exercise.name;
    report_.subject = solution_ != nullptr ? solution_->file.string()
                                           : fmt::format("{}", fmt::join(request.command, " "));
  }

  Report run() {
    if (solution_ != nullptr) report_.findings = request_.submission.errors;
    if (report_.findings.empty()) {
      make_cases();
      solution_ != nullptr ? check_source() : check_command();
    }
    if (!report_.ran_on.empty()) report_.verdict = Verdict::passed;
    if (!report_.findings.empty()) {
      report_.verdict = Verdict::failed;
      report_.rate.reset();
    }
    if (solution_ != nullptr && solution_->is_opencl()) {
      reword_for_opencl(report_.findings);
      reword_for_opencl(report_.advice);
    }
    return std::move(report_);
  }

 private:
  void make_cases() {
    Thoroughness thoroughness = request_.thoroughness;
    std::array span{1, 1};
    if (solution_ == nullptr && !request_.function && thoroughness == Thoroughness::full)
      thoroughness = Thoroughness::few;
    if (solution_ != nullptr) {
      const LaunchRule& launch = solution_->launch;
      span = {launch.block[0] * launch.per_thread[0], launch.block[1] * launch.per_thread[1]};
    }
    cases_ = exercise_.cases(thoroughness, span);
    for (const Case& call : cases_) answers_.push_back(exercise_.answers(call));
    report_.cases = cases_.size();
  }

  // Only a runner that finished every case can pass a solution.
  void take(const Outcome& outcome, const std::string& where) {
    std::vector<judge::Attempt> attempts;
    for (std::size_t k = 0; k < outcome.results.size(); ++k) {
      if (!outcome.results[k].empty())
        attempts.push_back({&cases_[k], &answers_[k], &outcome.results[k]});
    }
    report_.findings =
        causes_first(outcome.findings, judge::judge_answers(exercise_, solution_, attempts, true));
    report_.advice.insert(report_.advice.end(), outcome.advice.begin(), outcome.advice.end());
    for (const std::string& reason : outcome.not_checked) leave_out(reason);
    if (report_.printed.empty()) report_.printed = outcome.printed;
    if (attempts.size() == cases_.size()) report_.ran_on.push_back(where);
  }

  void leave_out(const std::string& reason) {
    if (std::ranges::count(report_.not_checked, reason) == 0) report_.not_checked.push_back(reason);
  }

  void check_source() {
    const Signature& signature = exercise_.signature;
    if (request_.on_cpu) take(run_on_cpu(*solution_, signature, cases_, request_.limits), "cpu");
    // What the CPU's compiler refuses may still be sound CUDA. Anything else is settled.
    const std::vector<Finding> refusals = report_.findings;
    const auto is_refusal = [](const Finding& finding) { return finding.kind == "compile"; };
    if (!request_.gpu || !std::ranges::all_of(refusals, is_refusal)) return;
    const Device& gpu = *request_.gpu;
    const Outcome outcome =
        run_on_device(*solution_, signature, cases_, request_.limits, gpu, false);
    if (!refusals.empty()) {
      if (outcome.results.empty() || outcome.results[0].empty()) return;
      leave_out("Races and bad accesses, since the file compiles only for the GPU. For the CPU: " +
                refusals[0].message);
    }
    take(outcome, gpu.id());
    if (!report_.findings.empty()) {
      if (gpu.is_opencl() && is_refusal(report_.findings[0])) report_.not_checked.clear();
      if (gpu.is_cuda() && request_.on_cpu) report_.findings[0].message.insert(0, "On the GPU: ");
    } else if (request_.timed && std::ranges::count(report_.ran_on, gpu.id()) > 0) {
      if (const auto large =
              exercise_.large_case(gpu.is_cuda() || gpu.relative_size() >= 16 ? &gpu : nullptr)) {
        time(*large,
             run_on_device(*solution_, signature, {&large->call, 1}, request_.limits, gpu, true));
        if (report_.rate) report_.rate->device = gpu.name;
      }
    }
  }

  void check_command() {
    const auto run_on = [&](std::span<const Case> calls) {
      if (request_.function)
        return run_function(request_.function, exercise_.signature, calls, request_.timed);
      return run_command(request_.command, exercise_.signature, calls, request_.limits);
    };
    const Outcome outcome = run_on(cases_);
    take(outcome, request_.function ? "function" : "command");
    if (!report_.findings.empty() || !request_.timed || !outcome.seconds) return;
    set_rate(cases_.back(), *outcome.seconds);
    const auto can_afford = [&](const LargeCase& large) {
      return exercise_.work_of(large.call) <
             0.25 * request_.limits.seconds * report_.rate->per_second;
    };
    if (const auto middling = exercise_.large_case(nullptr)) {
      // No time limit can end a function.
      if (request_.function && !can_afford(*middling)) return;
      if (!time(*middling, run_on({&middling->call, 1}))) return;
    }
    if (!request_.gpu) return;
    // It may not use the GPU, so its rate so far must show that it can afford the size.
    const auto large = exercise_.large_case(&*request_.gpu);
    if (large && can_afford(*large)) time(*large, run_on({&large->call, 1}));
  }

  // A solution that is only too slow or too greedy for the large case is still right.
  bool time(const LargeCase& large, const Outcome& outcome) {
    for (const std::string& reason : outcome.not_checked) leave_out(reason);
    if (outcome.results.empty() || outcome.results[0].empty()) {
      for (const Finding& finding : outcome.findings) {
        if (finding.kind == "timeout" || solution_ == nullptr) {
          leave_out(fmt::format("The large case, {}. {}", large.call.title, finding.message));
        } else {
          report_.findings.push_back(finding);
        }
      }
      return false;
    }
    std::vector<Finding> observed = outcome.findings;
    std::erase_if(observed, [](const Finding& finding) { return finding.kind == "timeout"; });
    const judge::Attempt attempt{&large.call, &large.answers, outcome.results.data()};
    report_.findings =
        causes_first(observed, judge::judge_answers(exercise_, solution_, {&attempt, 1}, false));
    if (!report_.findings.empty()) {
      report_.findings[0].message += " The smaller cases pass.";
      return false;
    }
    if (outcome.seconds) set_rate(large.call, *outcome.seconds);
    return outcome.seconds.has_value();
  }

  void set_rate(const Case& call, double seconds) {
    report_.rate =
        Rate{exercise_.work_of(call) / seconds, exercise_.unit, seconds, call.title, call.work};
    report_.rate->includes_copies = solution_ != nullptr && solution_->is_host_program;
  }

  const Exercise& exercise_;
  const Request& request_;
  const Solution* solution_;  // null for a command or a function
  std::vector<Case> cases_;
  std::vector<Answers> answers_;
  Report report_;
};

}  // namespace

Report check(const Exercise& exercise, const Request& request) {
  return Checker(exercise, request).run();
}

}  // namespace laplace::check
