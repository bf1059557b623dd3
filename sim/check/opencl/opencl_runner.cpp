// Runs a student's .cl file on an OpenCL device, and times it.
#include "sim/check/opencl/opencl_runner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/check/arrays.hpp"
#include "sim/check/gpu/gpu_task.hpp"
#include "sim/check/judge/source_lines.hpp"
#include "sim/check/opencl/dialect.hpp"
#include "sim/core/text.hpp"
#include "sim/device/opencl/program.hpp"
#include "sim/device/placement.hpp"

namespace laplace::check {
namespace {

// A stray read then gives NaN, and shows in the answer.
constexpr std::byte margin_filler{0xFF};

// Drivers write `FILE:12:5: error: ...` or `error: FILE:12:5: ...`.
std::vector<Finding> errors_in_opencl_log(std::string_view log) {
  constexpr std::size_t most_errors = 5;
  std::vector<Finding> errors;
  for (const std::string_view line : split(log, '\n')) {
    const std::vector<std::string_view> parts = split(line, ':');
    const auto number = std::ranges::find_if(
        parts, [](std::string_view part) { return parse_integer(part).has_value(); });
    if (line.find("error:") == not_found || parts.end() - number < 3 ||
        errors.size() == most_errors)
      continue;
    std::string_view message = trim(line.substr(number[2].data() - line.data()));
    if (const std::size_t at = message.find("error:"); at != not_found)
      message = trim(message.substr(at + 6));
    errors.push_back(
        {"compile", static_cast<int>(parse_integer(*number).value_or(0)), std::string(message)});
  }
  if (errors.empty()) errors.push_back({"compile", 0, std::string(trim(log.substr(0, 2000)))});
  return errors;
}

// A name that a typedef has made could be anything.
bool fits_parameter(std::string_view type, const Parameter& parameter) {
  if (type.ends_with('*') == (parameter.role == Parameter::Role::scalar)) return false;
  const bool is_real = type.starts_with("float") || type.starts_with("double");
  if (type.starts_with("int") || type.starts_with("uint"))
    return !arrays::is_real(parameter.element);
  return !is_real ||
         parameter.element == (type.starts_with("float") ? Element::float32 : Element::float64);
}

std::optional<opencl::Kernel> load_solution(opencl::Queue& queue, const Job& job,
                                            const Reporter& reporter) {
  const Solution& solution = job.solution;
  const std::vector<Parameter>& parameters = job.signature.parameters;
  try {
    opencl::Kernel kernel = opencl::load_users_kernel(
        queue, solution.text, solution.file, job.signature.function, solution.launch.shared_bytes);
    std::vector<std::string> types = kernel.parameter_types();
    if (solution.launch.shared_bytes > 0 && !types.empty() &&
        kernel.takes_local_memory(static_cast<int>(types.size()) - 1))
      types.pop_back();
    if (std::ranges::equal(types, parameters, fits_parameter)) return kernel;
  } catch (const opencl::CompileError& error) {
    if (!error.log.empty()) {
      for (const Finding& finding : errors_in_opencl_log(error.log)) reporter.finding(finding);
      return std::nullopt;
    }
  }
  reporter.finding(
      {"compile", judge::SourceLines(solution.text).find_head(job.signature.function),
       fmt::format("The file has no kernel `{}` with the parameters that are asked for.",
                   job.signature.function),
       "Declare it as: " + opencl_declaration_of(job.signature)});
  return std::nullopt;
}

// Returns whether the next case is worth trying. Throws RunError.
bool try_on_opencl(opencl::Queue& queue, opencl::Kernel& kernel, const Job& job, std::size_t index,
                   const Reporter& reporter) {
  const Case& call = job.cases[index];
  const std::vector<Parameter>& parameters = job.signature.parameters;
  std::vector<Array> values = call.arguments;
  std::map<int, opencl::Buffer> buffers;
  for (int k = 0; k < std::ssize(values); ++k) {
    const std::vector<std::byte>& bytes = values[k].bytes;
    if (parameters[k].role == Parameter::Role::scalar) {
      kernel.set_bytes(k, bytes.data(), bytes.size());
      continue;
    }
    buffers[k] = {queue, bytes.size(), opencl::safety_margin, margin_filler};
    buffers[k].write(bytes.data(), bytes.size());
    kernel.set(k, buffers[k]);
  }
  const LaunchRule& rule = job.solution.launch;
  const auto stopwatch = queue.make_stopwatch();
  const auto timed_launch = [&] {
    stopwatch->start();
    if (const auto grid = rule.grid(call.work); grid[0] > 0 && grid[1] > 0)
      kernel.launch({grid, {rule.block[0], rule.block[1]}});
    return stopwatch->stop();
  };
  timed_launch();
  for (const auto& [k, buffer] : buffers) {
    for (const bool past_end : {true, false}) {
      if (std::ranges::count(buffer.read_margin(past_end), margin_filler) == opencl::safety_margin)
        continue;
      reporter.finding(finding_of_stray_write(call, parameters[k], past_end, "By OpenCL"));
      return false;
    }
  }
  if (index + 1 == job.cases.size() && job.options.contains("timed")) {
    reporter.seconds(median_of_calls([&] {
      for (const auto& [k, buffer] : buffers) {
        if (parameters[k].role != Parameter::Role::input)
          buffer.write(values[k].bytes.data(), values[k].bytes.size());
      }
      return timed_launch();
    }));
  }
  for (const auto& [k, buffer] : buffers)
    buffer.read(values[k].bytes.data(), values[k].bytes.size());
  reporter.result(index, values);
  return true;
}

}  // namespace

void run_opencl_task(const Job& job, const Reporter& reporter) {
  opencl::Queue queue(find_opencl_device(std::stoi(job.options.at("device"))));
  std::optional<opencl::Kernel> kernel = load_solution(queue, job, reporter);
  for (std::size_t k = 0; kernel && k < job.cases.size(); ++k) {
    reporter.begin_case(k);
    try {
      if (!try_on_opencl(queue, *kernel, job, k, reporter)) return;
    } catch (const RunError& error) {
      return reporter.finding(
          {"crash", 0, fmt::format("With {}: {}.", job.cases[k].title, error.what()),
           "Look for an index outside its array, or a block that is too large for the device."});
    }
  }
}

Outcome run_on_opencl(const Solution& solution, const Signature& signature,
                      std::span<const Case> cases, const Limits& limits, const Device& device,
                      bool time_last) {
  JobOptions options{{"device", std::to_string(device.index)}};
  if (time_last) options["timed"];
  return run_in_child("opencl", solution, signature, cases, limits, options);
}

}  // namespace laplace::check
