#include "app/teach/comparison.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/registry.hpp"
#include "sim/core/text.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

std::string_view problem_of(ProblemSize size) {
  return size.is_gravity ? "gravity" : "heat";
}

Trial kernel_trial(std::string label, ProblemSize size, const KernelInfo& kernel,
                   Precision precision) {
  return {.label = std::move(label),
          .compute = {.kernel = std::string(kernel.name), .precision = precision},
          .size = size};
}

}  // namespace

ProblemSize problem_size(const Scene& scene) {
  const auto* heat = scene.heat();
  if (heat == nullptr) return {true, scene.gravity()->n};
  if (heat->dimensions() == 2) return {false, heat->nx(), heat->ny()};
  // A square with as many cells.
  const auto side = static_cast<int>(std::ceil(std::sqrt(heat->cell_count())));
  return {false, side, side};
}

Comparison race(ProblemSize size, Precision precision) {
  Comparison all{fmt::format("race/{}/{}", problem_of(size), name_of(precision))};
  std::vector<KernelInfo> kernels = size.is_gravity ? gravity_kernels() : heat_kernels();
  std::ranges::stable_partition(kernels, [](const KernelInfo& kernel) {
    return kernel.processor() == Processor::cuda && kernel.file == nullptr;
  });
  for (const KernelInfo& kernel : kernels) {
    const bool is_left_out =
        kernel.file != nullptr && (kernel.file->path.empty() || precision == Precision::float64);
    if (kernel.is_wrong || is_left_out) continue;
    all.trials.push_back(kernel_trial(std::string(kernel.name), size, kernel, precision));
  }
  return all;
}

Comparison block_sweep(ProblemSize size, const KernelInfo& kernel, Precision precision) {
  Comparison all{fmt::format("blocks/{}/{}/{}", problem_of(size), kernel.name, name_of(precision))};
  for (const Block block : block_choices(kernel)) {
    all.trials.push_back(kernel_trial(block.text(), size, kernel, precision));
    all.trials.back().compute.block = block;
  }
  return all;
}

bool is_own_problem(const Scene& scene) {
  return scene.heat() != nullptr && !scene.heat()->is_uniform_2d();
}

Comparison on_scene(Comparison comparison, const std::shared_ptr<const Scene>& scene) {
  if (scene->heat() != nullptr && !is_own_problem(*scene)) return comparison;
  if (is_own_problem(*scene)) comparison.name = "scene/" + comparison.name;
  for (Trial& trial : comparison.trials) trial.scene = scene;
  return comparison;
}

Comparison ceilings(Processor processor, Precision precision) {
  const std::string side(name_of(processor));
  const auto experiment = [](const std::string& name) {
    return &find_row(lab::experiments(), "experiment", name);
  };
  return {fmt::format("ceilings/{}/{}", side, name_of(precision)),
          {{"vector add", experiment(side + "-memory")},
           {"FMA loop", experiment(fmt::format("{}-fma-{}", side, name_of(precision)))}}};
}

bool is_of_tree(const Result& result) {
  return result.unit == "interactions" &&
         std::ranges::any_of(gravity_kernels(), [&](const KernelInfo& kernel) {
           return kernel.is_tree && kernel.name == result.kernel;
         });
}

std::string describe_speed(const Result& result) {
  if (!is_of_tree(result)) return format_rate(result.rate, result.unit);
  // Its rate is N² a step, as recordings have it, so that it compares with the exact kernels'.
  const double bodies = std::sqrt(result.rate * result.seconds);
  return format_rate(bodies / result.seconds, "bodies");
}

std::string format_gain(double ratio) {
  if (ratio >= 100) return format_count(std::llround(ratio)) + "×";
  return ratio >= 0.1 ? fmt::format("{:.{}f}×", ratio, ratio < 10 ? 2 : 1)
                      : fmt::format("1/{}", format_count(std::llround(1 / ratio)));
}

}  // namespace laplace::app
