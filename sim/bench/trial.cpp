#include "sim/bench/trial.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/bench/bench.hpp"
#include "sim/bench/own_problem.hpp"
#include "sim/bench/own_process.hpp"
#include "sim/core/error.hpp"
#include "sim/device/device.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/run/opencl_planning.hpp"
#include "sim/run/own/kernel_files.hpp"

namespace laplace {
namespace {

// A class is waiting.
Effort quick(const std::function<void()>& pause) {
  return {.warm_up_seconds = 0.04,
          .sample_seconds = 0.015,
          .enough_seconds = 0.25,
          .most_samples = 7,
          .pacing = {0.01, pause}};
}

// The most interactions or cells that a step may have.
double largest_work(const Trial& trial, const Device& device, int threads) {
  const bool is_threaded = kernel_of(trial).threaded;
  if (!trial.size.is_gravity) {
    if (device.is_cuda()) return std::min(0x1p26, static_cast<double>(device.memory_bytes) / 64);
    if (device.is_opencl())
      return std::min({0x1p26, 0x1p23 * device.relative_size(),
                       static_cast<double>(device.traits.largest_allocation) / 16});
    if (kernel_of(trial).file != nullptr) return 0x1p17;
    return is_threaded ? 0x1p24 : 0x1p20;
  }
  if (device.is_cpu()) return is_threaded ? 0x1p27 * threads : 0x1p24;
  return (trial.compute.precision == Precision::float32 ? 0x1p29 : 0x1p27) * device.relative_size();
}

ProblemSize size_within(const Trial& trial, const Device& device, double largest) {
  const KernelInfo kernel = kernel_of(trial);
  const int slowdown = arithmetic_slowdown(device, trial.compute.precision);
  const auto work = [&](ProblemSize size) {
    if (!size.is_gravity) return static_cast<double>(size.nx) * size.ny;
    // No smaller size would save a tree its fixed cost.
    return slowdown * (gravity::cost_in_pairs(kernel, size.nx) - gravity::cost_in_pairs(kernel, 0));
  };
  ProblemSize size = trial.size;
  while (size.nx > 1 && work(size) > largest) {
    size = {size.is_gravity, divide_up(size.nx, 2), divide_up(size.ny, 2)};
  }
  return size;
}

Scene scene_of(ProblemSize size) {
  const std::string nx = std::to_string(size.nx);
  if (size.is_gravity) return bench_scene(true, {{"gravity.n", nx}});
  return bench_scene(false, {{"heat.cells", nx + "x" + std::to_string(size.ny)}});
}

bool has_own_problem(const Trial& trial) {
  return trial.experiment == nullptr && trial.scene && trial.scene->heat() != nullptr;
}

// Nothing if the trial must keep a size that is too large.
std::optional<Scene> problem_of(const Trial& trial, const Device& device, int threads) {
  // A curve needs its far end, so that may take longer.
  const double patience = trial.keeps_size ? 16 : 1;
  const double largest = patience * largest_work(trial, device, threads);
  if (has_own_problem(trial)) return own_problem_within(*trial.scene, largest, threads);
  const ProblemSize size = size_within(trial, device, largest);
  if (trial.keeps_size && size != trial.size) return std::nullopt;
  Scene scene = scene_of(size);
  if (auto* bodies = std::get_if<gravity::Settings>(&scene.problem); bodies && trial.scene) {
    bodies->theta = trial.scene->gravity()->theta;
    bodies->force_error = trial.scene->gravity()->force_error;
  }
  return scene;
}

// Trials that ask for different sizes are often cut down to the same one.
std::string describe_run(const Trial& trial, const Scene& scene, const Placement& placement) {
  if (has_own_problem(trial) || placement.kernel.file != nullptr) return "";
  return fmt::format("{}, {}, {}, {}, {}, {}", placement.kernel.name, placement.block.text(),
                     name_of(placement.precision), describe_size(scene), placement.threads,
                     placement.kernel.is_tree ? describe_opening(scene.gravity()->law()) : "");
}

// Whether there was such a result to take the figures from.
bool take_known_figures(const Trial& trial, Result& result) {
  const auto known = std::ranges::find(trial.known, result.run, &Result::run);
  if (result.run.empty() || known == trial.known.end() || !known->skipped.empty()) return false;
  Result same = *known;
  same.label = result.label;
  same.trial = result.trial;
  same.bodies = result.bodies;
  result = std::move(same);
  return true;
}

void run_kernel(const Trial& trial, const lab::Setup& setup, Result& result) {
  const int threads = trial.compute.threads > 0 ? trial.compute.threads : setup.threads;
  std::optional<Scene> problem = problem_of(trial, setup.device, threads);
  if (!problem) {
    result.skipped = "too slow at this size";
    return;
  }
  if (trial.keeps_size) result.bodies = trial.size.nx;
  Scene& scene = *problem;
  scene.compute = trial.compute;
  scene.compute.device = {setup.device.processor, setup.device.index};
  scene.compute.threads = threads;
  scene.permissions.wrong_kernels = true;
  add_kernel_file(scene);
  const Placement placement = place_scene(scene);
  result.is_wrong = placement.kernel.is_wrong;
  result.run = describe_run(trial, scene, placement);
  if (take_known_figures(trial, result)) return;
  const Measurement found = has_own_problem(trial)
                                ? measure_own_problem(scene, placement, quick(setup.pause))
                                : measure_kernel(scene, placement, quick(setup.pause));
  result.seconds = found.timing.median;
  result.rate = found.rate();
  result.unit = found.work.unit;
  if (scene.gravity() != nullptr || scene.has_stability_limit()) result.error = found.error;
  result.size = describe_size(scene);
  result.cost =
      has_own_problem(trial)
          ? cost_in_medium(*scene.heat(), placement.precision,
                           found.launch ? found.launch->batch : 1)
          : placement.kernel.work_model.cost(shape_of_work(scene, placement, found.launch));
  result.launch = found.launch;
}

void run_experiment(const Trial& trial, const lab::Setup& setup, Result& result) {
  if (trial.experiment->needs_own_process)
    return run_in_own_process(*trial.experiment, setup, result);
  const lab::Finding found = trial.experiment->run(setup);
  result.seconds = found.seconds;
  result.rate = found.work / found.seconds;
  result.unit = found.unit;
  result.error = found.error;
  result.launch = found.launch;
  result.outcome = found.outcome;
}

// Null if the machine has none for it.
const Device* device_for(const Trial& trial, const Machine& machine) {
  const Device& best = machine.best_device();
  if (trial.experiment != nullptr) {
    const Processor wanted = trial.experiment->processor.value_or(best.processor);
    if (wanted == Processor::cpu || (!trial.experiment->processor && !best.traits.has_double))
      return &cpu_device();
    return wanted == best.processor ? &best : nullptr;
  }
  const KernelInfo kernel = kernel_of(trial);
  if (kernel.file != nullptr) return &machine.device_for_file(kernel.name);
  if (kernel.runs_on(Processor::cpu)) return &cpu_device();
  return kernel.runs_on(best.processor) ? &best : nullptr;
}

}  // namespace

std::string why_machine_cannot(const Trial& trial, const Machine& machine) {
  if (device_for(trial, machine) != nullptr) return {};
  return machine.opencl_device() != nullptr ? "needs CUDA" : "needs a GPU";
}

KernelInfo kernel_of(const Trial& trial) {
  return find_or_add_kernel(trial.size.is_gravity, trial.compute.kernel.value_or(""));
}

Result run_trial(const Trial& trial, const Machine& machine, const std::function<void()>& pause) {
  Result result{.label = trial.label, .trial = describe_trial(trial)};
  if (trial.experiment == nullptr) {
    const KernelInfo kernel = kernel_of(trial);
    result.kernel = kernel.name;
    result.precision = trial.compute.precision;
    result.is_wrong = kernel.is_wrong;
  }
  const Device* device = device_for(trial, machine);
  result.on_gpu = device == nullptr || !device->is_cpu();
  if (has_own_problem(trial)) {
    const auto objection =
        device != nullptr && device->is_opencl() ? why_unsuited_on_opencl : why_unsuited;
    if (const std::string reason = objection(result.kernel, *trial.scene); !reason.empty()) {
      result.skipped = "not this scene: " + reason;
      return result;
    }
  }
  if (device == nullptr) {
    result.skipped = why_machine_cannot(trial, machine);
    return result;
  }
  try {
    const lab::Setup setup{*device, machine.threads > 0 ? machine.threads : default_thread_count(),
                           trial.amount, pause};
    (trial.experiment != nullptr ? run_experiment : run_kernel)(trial, setup, result);
    if (!std::isfinite(result.error.value_or(0))) result.skipped = "its result is not finite";
  } catch (const std::exception& error) {
    result.skipped = error.what();
  }
  return result;
}

std::string kernel_name(const Trial& trial) {
  std::string name = trial.compute.kernel.value_or("");
  if (!names_kernel_file(name)) return name;
  for (const KernelInfo& row : trial.size.is_gravity ? gravity_kernels() : heat_kernels()) {
    if (row.file != nullptr && row.file->path == name) return std::string(row.name);
  }
  return name;
}

std::string describe_trial(const Trial& trial) {
  if (trial.experiment != nullptr)
    return fmt::format("{}, {}", trial.experiment->name, trial.amount);
  const Compute& compute = trial.compute;
  // A lesson's folder may be elsewhere on the machine that shows its recording.
  const std::string kernel = compute.kernel.value_or("");
  return fmt::format("{}, {}, {}, {}{}{}", kernel.substr(kernel.rfind('/') + 1),
                     compute.block ? compute.block->text() : "auto", name_of(compute.precision),
                     trial.size.nx, trial.size.is_gravity ? "" : fmt::format("x{}", trial.size.ny),
                     compute.threads > 0 ? fmt::format(", {} threads", compute.threads) : "");
}

}  // namespace laplace
