#include <algorithm>
#include <cmath>

#include "sim/core/messages.hpp"
#include "sim/device/device.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/run/live/edits.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace {
namespace {

// From the device's properties and not from a timing, so that a lecture repeats.
int bodies_for(const Placement& placement) {
  // Pairs that take about a third of a frame, in single precision.
  constexpr double pairs_per_multiprocessor = 1.32e8;
  constexpr double pairs_per_thread = 2e7;
  if (placement.kernel.is_emulated) return 1024;
  const double pairs = placement.device.is_cpu()
                           ? pairs_per_thread * placement.threads
                           : pairs_per_multiprocessor * placement.device.relative_size();
  const int slowdown = arithmetic_slowdown(placement.device, placement.precision);
  if (!placement.kernel.is_tree)
    return std::max(static_cast<int>(std::sqrt(pairs / slowdown)) / 1024, 1) * 1024;
  // A tree is there for the numbers, and may have the whole of a slower frame.
  int bodies = 1 << 21;
  while (bodies > 1024 && gravity::cost_in_pairs(placement.kernel, bodies) > 5 * pairs) bodies /= 2;
  return std::max(1024, bodies / slowdown);
}

bool runs_kernel_file(const Scene& scene) {
  return names_kernel_file(scene.compute.kernel.value_or(""));
}

void move_to_cpu(Scene& scene) {
  scene.compute.device = DeviceRequest{Processor::cpu};
  scene.compute.kernel = names_tree(scene)
                             ? std::optional<std::string>(gravity::tree_kernel_on(Processor::cpu))
                             : std::nullopt;
  scene.compute.block.reset();
}

// The back end's best kernel stands in for one that it lacks.
void move_to_opencl(Scene& scene, const Device& device) {
  Compute& compute = scene.compute;
  const bool is_open = !compute.device && !compute.kernel;
  if (is_open ? is_too_small_for_a_gpu(scene) : !asks_for_gpu(scene)) return;
  const std::string reason =
      is_open || !beyond_opencl(scene).empty() ||
              (compute.precision == Precision::float64 && !device.traits.has_double)
          ? why_not_on(device, scene)
          : "";
  if (!reason.empty()) {
    note(reason + ", so this runs on the CPU");
    return move_to_cpu(scene);
  }
  compute.device = {device.processor, device.index};
  if (!compute.kernel || why_unsuited_on_opencl(*compute.kernel, scene).empty()) return;
  compute.kernel.reset();
  compute.block.reset();
}

}  // namespace

void stand_in_for_gpu(Scene& scene, const Machine& machine) {
  if (runs_kernel_file(scene)) {
    const Device& device = machine.device_for_file(scene.compute.kernel.value_or(""));
    if (!device.is_cuda()) scene.compute.device = {device.processor, device.index};
  } else if (const Device* device = machine.opencl_device()) {
    move_to_opencl(scene, *device);
  } else if (asks_for_gpu(scene) && !machine.why_no_gpu().empty()) {
    move_to_cpu(scene);
  }
}

void fit_to_machine(Scene& scene, const Machine& machine) {
  Compute& compute = scene.compute;
  if (machine.threads > 0) compute.threads = machine.threads;
  const bool suits_kernel =
      !compute.kernel || !machine.device || runs_kernel_file(scene) ||
      find_kernel(kernels_for(scene), *compute.kernel).runs_on(machine.device->processor);
  if (machine.device && suits_kernel && !scene.runs_only_on_cpu()) compute.device = machine.device;

  // Also for a scene that is too small for a GPU, since the user may enlarge it.
  if (!compute.device && (!compute.kernel || runs_kernel_file(scene)) &&
      !machine.gpu_fault().empty()) {
    warn(machine.gpu_fault() + ". Using the CPU");
    compute.device = DeviceRequest{Processor::cpu};
  }

  Scene runnable = scene;
  {
    // It is said when the scene is loaded.
    const MessageScope quiet({});
    stand_in_for_gpu(runnable, machine);
  }
  // A file is tried out once, at the size that it is going to run.
  const Placement placement = runs_kernel_file(scene)
                                  ? place(runnable.compute, kernels_for(scene), {"cpu-simd"})
                                  : place_scene(runnable);
  auto* gravity = std::get_if<gravity::Settings>(&scene.problem);
  if (gravity != nullptr && !gravity->lists_its_bodies() && scene.view.fit_to_machine)
    gravity->n = bodies_for(placement);
  scene.view.fit_to_machine = false;
}

}  // namespace laplace
