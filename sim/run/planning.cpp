#include "sim/run/planning.hpp"

#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/memory.hpp"
#include "sim/core/text.hpp"
#include "sim/gravity/inspect.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/walls.hpp"

namespace laplace {
namespace {

struct Footprint {
  double solver;  // on its device
  double host;    // for the state on its way in, or out to a snapshot
};

Footprint footprint(const Scene& scene) {
  if (const auto* gravity = scene.gravity()) return {190.0 * gravity->n, 200.0 * gravity->n};
  const heat::Settings& heat = *scene.heat();
  const double row_bytes = static_cast<double>(bytes_of(scene.compute.precision)) * heat.ny();
  return {2 * row_bytes * round_up(heat.nx(), heat::row_alignment), row_bytes * heat.nx()};
}

}  // namespace

std::vector<KernelInfo> gravity_kernels() {
  return {gravity::kernel_table().begin(), gravity::kernel_table().end()};
}

std::vector<KernelInfo> heat_kernels() {
  return {heat::kernel_table().begin(), heat::kernel_table().end()};
}

std::vector<KernelInfo> kernels_for(const Scene& scene) {
  return scene.gravity() != nullptr ? gravity_kernels() : heat_kernels();
}

std::string_view problem_name(const Scene& scene) {
  return scene.gravity() != nullptr ? "gravity" : "heat";
}

std::string describe_size(const Scene& scene) {
  if (const auto* gravity = scene.gravity()) {
    return format_count(gravity->n) + (gravity->n == 1 ? " body" : " bodies");
  }
  return fmt::format("{}×{} cells", scene.heat()->nx(), scene.heat()->ny());
}

double state_bytes(const Scene& scene) {
  if (const auto* gravity = scene.gravity()) return 72.0 * gravity->n;
  return static_cast<double>(scene.heat()->cell_count() * bytes_of(scene.compute.precision));
}

Division divide_work(const Scene& scene, const Placement& placement,
                     const std::optional<LaunchFacts>& launch) {
  const auto* heat = scene.heat();
  return {.block = placement.block,
          .batch = launch ? launch->batch : placement.kernel.anatomy.usual_batch,
          .real_bytes = static_cast<int>(bytes_of(placement.precision)),
          .nx = heat != nullptr ? heat->nx() : scene.gravity()->n,
          .ny = heat != nullptr ? heat->ny() : 1,
          .multiprocessors = launch ? launch->multiprocessors : 0};
}

Placement place_scene(const Scene& scene) {
  const auto& named = scene.compute.kernel;
  if (named && find_kernel(kernels_for(scene), *named).is_wrong && !scene.liberties.wrong_kernels) {
    throw InputError(fmt::format(
        "kernel '{}' is wrong on purpose, to teach from: only `laplace view` runs it", *named));
  }
  Placement placement =
      place(scene.compute, kernels_for(scene),
            scene.gravity() != nullptr ? gravity::recommend_kernels(scene.gravity()->n)
                                       : heat::recommend_kernels(scene.heat()->cell_count()));
  const Footprint bytes = footprint(scene);
  const bool on_card = placement.device.is_cuda();
  if (on_card) require_memory(placement.device, bytes.solver, describe_size(scene));
  require_memory(cpu_device(), bytes.host + (on_card ? 0 : bytes.solver), describe_size(scene));
  return placement;
}

void pin_placement(Scene& scene, const Placement& placement) {
  scene.compute.device = {placement.device.processor, placement.device.index};
  scene.compute.kernel = placement.kernel.name;
  scene.compute.block =
      placement.kernel.takes_block() ? std::optional(placement.block) : std::nullopt;
}

void check_dt(const Scene& scene) {
  constexpr double rounding = 1e-12;
  if (scene.heat() == nullptr || !scene.time.dt || scene.liberties.unstable_dt) return;
  const double limit = heat::stability_limit(*scene.heat());
  if (*scene.time.dt <= limit * (1 + rounding)) return;
  throw InputError(fmt::format(
      "dt = {} is unstable: the explicit scheme's stability limit on this grid is {:.14g}. Use a "
      "smaller --dt, or --dt auto",
      *scene.time.dt, limit));
}

double choose_dt(const Scene& scene, const State& start) {
  check_dt(scene);
  if (scene.time.dt) return *scene.time.dt;
  const double longest =
      scene.gravity() != nullptr
          ? gravity::suggest_dt(std::get<gravity::Bodies>(start.matter), scene.gravity()->law())
          : heat::safe_dt(*scene.heat());
  if (!std::isnormal(longest)) {
    throw InputError("the scene's sizes are too extreme to choose a step for: set --dt");
  }
  const auto interval = scene.output.interval;
  return interval ? *interval / std::ceil(*interval / longest) : longest;
}

}  // namespace laplace
