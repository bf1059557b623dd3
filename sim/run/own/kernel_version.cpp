#include "sim/run/own/kernel_version.hpp"

#include <algorithm>
#include <future>

#include <fmt/format.h>

#include "sim/check/check.hpp"
#include "sim/check/judge/source_lines.hpp"
#include "sim/check/opencl/dialect.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/system/disk_cache.hpp"
#include "sim/run/own/try_out.hpp"

namespace laplace {
namespace {

const check::Exercise& exercise_of(KernelFunction function) {
  constexpr std::array names{"forces", "potential", "diffusion"};
  return *check::find_exercise(names.at(static_cast<std::size_t>(function)));
}

std::vector<KernelFunction> functions_defined(const check::judge::SourceLines& source,
                                              bool is_gravity) {
  std::vector functions{KernelFunction::diffusion};
  if (is_gravity) functions = {KernelFunction::forces, KernelFunction::potential};
  std::erase_if(functions, [&](KernelFunction function) {
    return !source.has_kernel(exercise_of(function).signature.function);
  });
  return functions;
}

KernelFault missing_kernel_fault(const check::judge::SourceLines& source, bool is_gravity,
                                 bool is_opencl) {
  const bool is_for_other = !functions_defined(source, !is_gravity).empty();
  const KernelFunction usual = is_gravity ? KernelFunction::forces : KernelFunction::diffusion;
  return {
      0,
      fmt::format("A {} scene needs a kernel called {}, and {}.", is_gravity ? "gravity" : "heat",
                  is_gravity ? "`forces` or `potential`" : "`diffusion`",
                  is_for_other ? fmt::format("this file is for {}", is_gravity ? "heat" : "gravity")
                               : "this file has none"),
      "Declare it as: " + (is_opencl ? check::opencl_declaration_of(exercise_of(usual).signature)
                                     : check::declaration_of(exercise_of(usual).signature, false))};
}

}  // namespace

KernelVersion::KernelVersion(bool for_gravity, std::string row_name, std::string file,
                             std::string bytes) {
  is_gravity = for_gravity;
  name = std::move(row_name);
  path = std::move(file);
  sha256 = laplace::sha256(bytes);
  check::Submission submission = check::parse_solution(
      path.empty() ? name : path, std::move(bytes),
      exercise_of(is_gravity ? KernelFunction::forces : KernelFunction::diffusion).signature);
  solution_ = std::move(submission.solution);
  text = solution_.text;
  default_block = {solution_.launch.block[0], solution_.launch.block[1]};
  per_thread = solution_.launch.per_thread;
  shared_bytes = solution_.launch.shared_bytes;

  const check::judge::SourceLines source(text);
  functions_ = functions_defined(source, is_gravity);
  for (const check::Finding& error : submission.errors)
    reading_faults_.push_back({error.line, error.message, error.hint});
  if (reading_faults_.empty() && functions_.empty())
    reading_faults_.push_back(missing_kernel_fault(source, is_gravity, solution_.is_opencl()));
}

bool KernelVersion::has(KernelFunction function) const {
  return std::ranges::count(functions_, function) > 0;
}

std::string KernelVersion::ptx() const {
  const std::lock_guard guard(mutex_);
  return ptx_;
}

check::Solution KernelVersion::solution_with(Block block) const {
  check::Solution solution = solution_;
  solution.launch.block = {block.x, block.y};
  return solution;
}

KernelVerdict KernelVersion::judge_and_load(const Device& device, Block block,
                                            std::array<int, 2> work) const {
  const check::Solution solution = solution_with(block);
  std::vector<std::future<KernelVerdict>> parts;
  parts.reserve(functions_.size());
  for (const KernelFunction function : functions_) {
    parts.push_back(std::async(std::launch::async, [&, function] {
      return try_out_kernel(exercise_of(function), solution, device, work);
    }));
  }
  KernelVerdict verdict;
  for (std::future<KernelVerdict>& part : parts) merge_verdicts(verdict, part.get());
  if (!verdict.may_run || device.is_opencl()) return verdict;

  for (const KernelFunction function : functions_) {
    const std::pair key(device.id(), function);
    if (const std::lock_guard guard(mutex_); loaded_.contains(key)) continue;
    const check::Signature& signature = exercise_of(function).signature;
    const check::LoadedKernel loaded = device.is_cuda()
                                           ? check::load_on_gpu(solution, signature, device)
                                           : check::load_on_cpu(solution, signature);
    if (!loaded.kernel) return verdict_of(loaded.errors);
    const std::lock_guard guard(mutex_);
    loaded_.try_emplace(key, loaded.kernel);
    if (ptx_.empty()) ptx_ = loaded.kernel->ptx();
  }
  return verdict;
}

KernelVerdict KernelVersion::try_out(const Device& device, Block block,
                                     std::array<int, 2> work) const {
  if (!reading_faults_.empty()) return {false, reading_faults_};
  work = size_to_try(work, is_gravity, device);
  const std::tuple key(device.id(), block.x, block.y, work[0], work[1]);
  if (const std::lock_guard guard(mutex_); verdicts_.contains(key)) return verdicts_.at(key);
  KernelVerdict verdict = judge_and_load(device, block, work);
  if (verdict.may_run && !verdict.faults.empty()) {
    warn(fmt::format("{} is wrong{}, and runs all the same:\n{}", name,
                     block == default_block ? "" : " with block " + block.text(),
                     describe_faults(*this, verdict.faults)));
  }
  const std::lock_guard guard(mutex_);
  return verdicts_[key] = std::move(verdict);
}

void KernelVersion::launch(KernelFunction function, const Launch& launch, std::array<int, 2> work,
                           std::span<void*> arguments) const {
  const check::PlainKernel* kernel = nullptr;
  {
    const std::lock_guard guard(mutex_);
    kernel = loaded_.at({launch.device.id(), function}).get();
  }
  check::LaunchRule rule = solution_.launch;
  rule.block = {launch.block.x, launch.block.y};
  kernel->launch(rule, rule.grid(work), arguments, launch.stream);
}

}  // namespace laplace
