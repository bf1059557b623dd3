#include "sim/run/planning.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/device/device.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/run/refusals.hpp"

namespace laplace {
namespace {

bool own_sums_pay_on_gpu(const Scene& scene, const Ranks& ranks) {
  constexpr int members_worth_a_gpu = 1024;
  if (scene.ensemble)
    return !scene.runs_only_on_cpu() &&
           scene.ensemble->size() / ranks.count() >= members_worth_a_gpu;
  return scene.gravity()->n >= scene.gravity()->integrator->bodies_worth_a_gpu;
}

Recommendation recommend_for(const Scene& scene, const Ranks& ranks) {
  const Precision precision = scene.compute.precision;
  Recommendation recommended =
      scene.gravity() != nullptr ? gravity::recommend_kernels(scene.gravity()->n, precision)
                                 : heat::recommend_kernels(*scene.heat(), precision, ranks.count());
  if (!why_tree(scene).empty()) {
    recommended.for_gpu = [](const Device& gpu) {
      return GpuChoice{gravity::tree_kernel_on(gpu.processor)};
    };
  }
  if (scene.sums_its_own_forces())
    recommended.too_small_for_a_gpu = !own_sums_pay_on_gpu(scene, ranks);
  return recommended;
}

// Returns whether it is wrong.
bool try_out_kernel_file(const Scene& scene, const Placement& placement) {
  const KernelFile& file = *placement.kernel.file;
  const WorkShape work = shape_of_work(scene, placement, std::nullopt);
  const KernelVerdict verdict = file.try_out(placement.device, placement.block, {work.nx, work.ny});
  if (verdict.may_run) return !verdict.faults.empty();
  throw InputError(fmt::format(
      "{} cannot run{}:\n{}", file.name,
      placement.block == file.default_block ? "" : " with block " + placement.block.text(),
      describe_faults(file, verdict.faults)));
}

// The exact kernels cut up their work by the GPU's size.
void require_alike(const Scene& scene, const Placement& placement) {
  const Device& device = placement.device;
  placement.ranks->require_same(
      fmt::format("{}\n{}\nkernel {}, block {}", describe_size(scene),
                  device.is_cuda()
                      ? fmt::format("a GPU with {} multiprocessors", device.multiprocessors)
                      : "the CPU",
                  placement.kernel.name, placement.block.text()),
      "all ranks need the same problem and the same kind of device");
}

}  // namespace

bool is_too_small_for_a_gpu(const Scene& scene) {
  return recommend_for(scene, Ranks::alone()).too_small_for_a_gpu;
}

bool names_tree(const Scene& scene) {
  const std::optional<std::string>& name = scene.compute.kernel;
  if (!name) return !why_tree(scene).empty();
  return !names_kernel_file(*name) && find_kernel(kernels_for(scene), *name).is_tree;
}

bool asks_for_gpu(const Scene& scene) {
  const Compute& compute = scene.compute;
  if (compute.kernel && !names_kernel_file(*compute.kernel))
    return find_kernel(kernels_for(scene), *compute.kernel).processor() == Processor::cuda;
  return compute.device && compute.device->processor != Processor::cpu;
}

WorkShape shape_of_work(const Scene& scene, const Placement& placement,
                        const std::optional<LaunchFacts>& launch) {
  const auto* heat = scene.heat();
  return {
      .block = placement.block,
      .batch = launch ? launch->batch : placement.kernel.work_model.usual_batch,
      .real_bytes = static_cast<int>(bytes_of(placement.precision)),
      .nx = heat != nullptr ? heat->nx() : scene.gravity()->n,
      .ny = heat != nullptr ? heat->ny() : 1,
      .multiprocessors = launch ? launch->multiprocessors : 0,
      .wraps_x = heat != nullptr && heat->is_periodic(0),
      .wraps_y = heat != nullptr && heat->is_periodic(1),
      .has_square_cells = heat == nullptr || heat->axis(0).spacing() == heat->axis(1).spacing()};
}

Placement place_scene(const Scene& scene, const Ranks& ranks) {
  if (const auto* heat = scene.heat()) require_slabs(*heat, ranks.count());
  refuse_unsuited_compute(scene, ranks);
  Recommendation recommended = recommend_for(scene, ranks);
  if (!recommended.too_small_for_a_gpu && !asks_for_gpu(scene) && needs_missing_compiler(scene))
    recommended.too_small_for_a_gpu = true;
  if (scene.ensemble) recommended.cpu_kernel = "cpu-simd";
  // For the advice where there is no GPU.
  if (names_tree(scene)) recommended.cpu_kernel = gravity::tree_kernel_on(Processor::cpu);
  Placement placement = place_minding_slow_double(scene, recommended, ranks);
  placement.divides_bodies =
      scene.gravity() != nullptr && scene.compute.divides && ranks.are_several();
  if (!scene.ensemble) require_alike(scene, placement);
  require_room(scene, placement);
  if (placement.kernel.file != nullptr)
    placement.kernel.is_wrong = try_out_kernel_file(scene, placement);
  return placement;
}

void pin_placement(Scene& scene, const Placement& placement) {
  scene.compute.device = {placement.device.processor, placement.device.index};
  scene.compute.kernel = placement.kernel.name;
  const KernelFile* file = placement.kernel.file;
  scene.compute.kernel_sha256 = file != nullptr ? std::optional(file->sha256) : std::nullopt;
  scene.compute.block =
      placement.kernel.takes_block() ? std::optional(placement.block) : std::nullopt;
}

}  // namespace laplace
