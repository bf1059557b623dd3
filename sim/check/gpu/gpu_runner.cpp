// Runs a student's kernel or host program on a GPU, and times it.
#include <algorithm>
#include <chrono>
#include <future>

#include <fmt/format.h>

#include "sim/check/gpu/gpu_compiler.hpp"
#include "sim/check/gpu/gpu_task.hpp"
#include "sim/check/plain_kernel.hpp"
#include "sim/check/runners.hpp"
#include "sim/core/text.hpp"
#include "sim/device/cuda/driver.hpp"
#include "sim/device/cuda/inspect.hpp"

namespace laplace::check {
namespace {

class GpuKernel final : public PlainKernel {
 public:
  GpuKernel(int device, const GpuCode::Kernel& code)
      : function_(device, code.image, code.symbol), ptx_(code.ptx) {}

  void launch(const LaunchRule& rule, std::array<int, 2> grid, std::span<void*> arguments,
              CUstream_st* stream) const override {
    function_.launch(grid, rule.block, rule.shared_bytes, arguments.data(), stream);
  }

  std::string ptx() const override { return ptx_; }

 private:
  cuda::LoadedFunction function_;
  std::string ptx_;
};

// An array on the GPU, between margins that show a stray write. They read as NaN, so a stray read
// shows in the answer.
class GuardedArray {
 public:
  explicit GuardedArray(const Array& array)
      : size_(array.bytes.size()), memory_(size_ + 2 * margin), data_(memory_.data() + margin) {
    cuda::check(cudaMemset(memory_.data(), filler, memory_.size()), "filling memory");
    upload(array);
  }

  void* argument() { return static_cast<void*>(&data_); }

  void upload(const Array& array) const {
    cuda::check(cudaMemcpy(data_, array.bytes.data(), size_, cudaMemcpyDefault), "copying");
  }

  void download(Array& array) const {
    cuda::check(cudaMemcpy(array.bytes.data(), data_, size_, cudaMemcpyDefault), "copying");
  }

  bool is_overwritten(bool past_end) const {
    std::vector<unsigned char> bytes(margin);
    cuda::check(cudaMemcpy(bytes.data(), past_end ? data_ + size_ : memory_.data(), margin,
                           cudaMemcpyDefault),
                "copying");
    return std::ranges::count(bytes, filler) != std::ssize(bytes);
  }

 private:
  static constexpr std::size_t margin = std::size_t{256} << 10;
  static constexpr unsigned char filler = 0xFF;

  std::size_t size_;
  cuda::Buffer<std::byte> memory_;
  std::byte* data_;
};

Finding finding_of_gpu_error(std::string_view error, const Case& call, bool is_host_program) {
  const std::string message = fmt::format("On the GPU, with {}: {}.", call.title, error);
  if (error.find("illegal memory") != not_found || error.find("misaligned") != not_found) {
    return {"out-of-bounds", 0, message,
            "Some thread used an address outside its array. Try the largest index by hand."};
  }
  if (is_host_program) return {"host", 0, message, "Check what each CUDA call returns."};
  const bool was_refused =
      error.find("launching") != not_found || error.find("shared memory") != not_found;
  return {"crash", 0, message,
          was_refused ? "This GPU has no room for such a block. Try fewer threads, or less shared "
                        "memory."
                      : ""};
}

// Returns whether the next case is worth trying.
bool try_kernel(const PlainKernel& kernel, const Job& job, std::size_t index, bool is_timed,
                const Reporter& reporter) {
  const Case& call = job.cases[index];
  const std::vector<Parameter>& parameters = job.signature.parameters;
  std::vector<Array> values = call.arguments;
  std::map<std::size_t, GuardedArray> arrays;
  std::vector<void*> arguments;
  for (std::size_t k = 0; k < values.size(); ++k) {
    arguments.push_back(parameters[k].role == Parameter::Role::scalar
                            ? values[k].bytes.data()
                            : arrays.try_emplace(k, values[k]).first->second.argument());
  }
  cuda::EventStopwatch stopwatch(nullptr);
  const auto timed_launch = [&] {
    stopwatch.start();
    kernel.launch(job.solution.launch, job.solution.launch.grid(call.work), arguments, nullptr);
    return stopwatch.stop();
  };
  try {
    timed_launch();
  } catch (const RunError& error) {
    reporter.finding(finding_of_gpu_error(error.what(), call, false));
    return false;
  }
  for (const auto& [k, array] : arrays) {
    for (const bool past_end : {true, false}) {
      if (!array.is_overwritten(past_end)) continue;
      reporter.finding(finding_of_stray_write(call, parameters[k], past_end, "On the GPU"));
      return false;
    }
  }
  // A kernel that works only the first time must not be timed, so these are the last call's values.
  if (is_timed) {
    reporter.seconds(median_of_calls([&] {
      for (const auto& [k, array] : arrays) {
        if (parameters[k].role != Parameter::Role::input) array.upload(call.arguments[k]);
      }
      return timed_launch();
    }));
  }
  for (const auto& [k, array] : arrays) array.download(values[k]);
  reporter.result(index, values);
  return true;
}

using HostCall = const char*(void** arguments);

// Its time is that of all five steps.
bool try_host_program(HostCall* function, const Job& job, std::size_t index, bool is_timed,
                      const Reporter& reporter) {
  const Case& call = job.cases[index];
  std::vector<Array> values;
  const char* error = nullptr;
  const auto timed_call = [&] {
    values = call.arguments;
    std::vector<void*> pointers(values.size());
    std::vector<void*> arguments(values.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      pointers[k] = values[k].bytes.data();
      const bool is_scalar = job.signature.parameters[k].role == Parameter::Role::scalar;
      arguments[k] = is_scalar ? pointers[k] : static_cast<void*>(&pointers[k]);
    }
    const auto start = std::chrono::steady_clock::now();
    if (error == nullptr) error = function(arguments.data());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const double seconds = is_timed ? median_of_calls(timed_call) : timed_call();
  if (error != nullptr) {
    reporter.finding(finding_of_gpu_error(error, call, true));
    return false;
  }
  if (is_timed) reporter.seconds(seconds);
  reporter.result(index, values);
  return true;
}

bool report_if_not_compiled(const GpuCode& code, const Reporter& reporter) {
  for (const Finding& error : code.errors) reporter.finding(error);
  if (!code.why_not_compiled.empty())
    reporter.not_checked("It was not run on the GPU, because " + code.why_not_compiled);
  return !code.errors.empty() || !code.why_not_compiled.empty();
}

}  // namespace

void run_gpu_task(const Job& job, const Reporter& reporter) {
  const int device = std::stoi(job.options.at("device"));
  const int capability = std::stoi(job.options.at("capability"));
  // Starting CUDA takes as long as compiling.
  auto started = std::async(std::launch::async, cudaSetDevice, device);
  const std::filesystem::path library = std::filesystem::absolute("solution.so");
  const bool is_host = job.solution.is_host_program;
  const GpuCode code = is_host
                           ? compile_host_program(job.solution, job.signature, capability, library)
                           : compile_kernel_for_gpu(job.solution, job.signature, capability);
  if (report_if_not_compiled(code, reporter)) return;
  cuda::check(started.get(), "selecting the GPU");
  cuda::check(cudaSetDevice(device), "selecting the GPU");

  const auto try_cases = [&](const auto& try_case, const auto& solution) {
    for (std::size_t k = 0; k < job.cases.size(); ++k) {
      reporter.begin_case(k);
      const bool is_timed = k + 1 == job.cases.size() && job.options.contains("timed");
      if (!try_case(solution, job, k, is_timed, reporter)) return;
    }
  };
  if (!is_host) {
    try_cases(try_kernel, GpuKernel(device, code.kernel));
    return;
  }
  // Never closed, since its own CUDA runtime may still be at work.
  static const SharedLibrary program(library);
  if (program) {
    try_cases(try_host_program, program.get<HostCall>("laplace_call"));
  } else {
    reporter.finding({"compile", 0, fmt::format("The program does not link: {}", dlerror())});
  }
}

Outcome run_on_gpu(const Solution& solution, const Signature& signature,
                   std::span<const Case> cases, const Limits& limits, const Device& gpu,
                   bool time_last) {
  JobOptions options{{"device", std::to_string(gpu.index)},
                     {"capability", std::to_string(gpu.capability)}};
  if (time_last) options["timed"];
  Outcome outcome = run_in_child("gpu", solution, signature, cases, limits, options);
  // A busy GPU is not the student's fault.
  const auto is_timeout = [](const Finding& finding) { return finding.kind == "timeout"; };
  if (!outcome.has_begun && std::erase_if(outcome.findings, is_timeout) > 0) {
    outcome.not_checked.push_back(fmt::format(
        "It was not run on the GPU, because compiling it and starting CUDA took over {:g} s.",
        limits.seconds));
  }
  return outcome;
}

LoadedKernel load_on_gpu(const Solution& solution, const Signature& signature, const Device& gpu) {
  const GpuCode code = compile_kernel_for_gpu(solution, signature, gpu.capability);
  if (!code.why_not_compiled.empty()) throw InputError(code.why_not_compiled);
  if (!code.errors.empty()) return {.errors = code.errors};
  return {.kernel = std::make_shared<GpuKernel>(gpu.index, code.kernel)};
}

}  // namespace laplace::check
