#include "sim/api/forces.hpp"

#include <fmt/format.h>

#include "sim/api/arrays.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/hermite/jerk_sum.hpp"
#include "sim/io/bodies/body_checks.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/simulation.hpp"

namespace laplace {
namespace {

bool bears_on_forces(std::string_view key) {
  return key.starts_with("compute.") || key == "gravity.softening" || key == "gravity.G" ||
         key == "gravity.units" || key == "gravity.theta" || key == "gravity.force_error";
}

// Reading settings takes far longer than summing over a few bodies, and a loop repeats them.
Scene scene_of_forces(const io::Overrides& overrides) {
  thread_local std::optional<std::pair<io::Overrides, Scene>> last;
  if (last && last->first == overrides) return last->second;
  for (const io::Override& change : overrides) {
    if (!bears_on_forces(change.key))
      throw InputError(fmt::format("{} has no bearing on the forces: leave it out", change.key));
  }
  Scene scene = io::parse_scene("[gravity]\nfile = '-'", std::string(arrays_name), overrides);
  // A kernel file's path depends on the working folder.
  if (!names_kernel_file(scene.compute.kernel.value_or(""))) last.emplace(overrides, scene);
  return scene;
}

void stay_on_gpu(Scene& scene, int gpu) {
  std::optional<DeviceRequest>& device = scene.compute.device;
  const std::optional<std::string>& kernel = scene.compute.kernel;
  if (kernel && !names_kernel_file(*kernel) &&
      find_kernel(gravity_kernels(), *kernel).processor() == Processor::cpu) {
    return;
  }
  if (names_opencl_file(kernel.value_or(""))) return;
  if (!device) device = DeviceRequest{Processor::cuda};
  if (device->processor == Processor::cuda && device->index == DeviceRequest::any)
    device->index = gpu;
}

Pacing pacing_of(const ForceRequest& request) {
  if (!request.should_stop) return {};
  return {.between_slices = [&request] {
    if (request.should_stop()) throw StepInterrupted{};
  }};
}

// Only now is it worth sorting the bodies, or bringing them to the host.
[[noreturn]] void explain_bad_sums(const gravity::ArrayBodies& arrays, gravity::Law law,
                                   const gravity::ArraySums& sums) {
  const gravity::Bodies bodies = read_bodies(arrays);
  io::require_possible_values(bodies, arrays_name);
  refuse_coincident_bodies(bodies, law);
  for (const auto& [memory, columns] : {std::pair{sums.potentials, 1}, {sums.accelerations, 3}}) {
    if (!memory) continue;
    const std::vector<double> values = read_to_host(ArrayView::of(
        memory.get(), std::array{std::int64_t{columns} * bodies.size()}, arrays.positions.place));
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (!std::isfinite(values[k])) refuse_infinite_force(bodies, static_cast<int>(k / columns));
    }
  }
  throw RunError("the arrays were changed during the sum");
}

}  // namespace

gravity::ArraySums compute_forces(const ForceRequest& request) {
  // For more, looking for close pairs would take many times as long as a GPU's sum.
  constexpr int most_examined_on_gpu = 4096;
  const GpuScope scope;
  const gravity::ArrayBodies arrays = pair_up(request.masses, request.positions);
  Scene scene = scene_of_forces(request.overrides);
  auto& settings = std::get<gravity::Settings>(scene.problem);
  settings.n = static_cast<int>(arrays.masses.size());
  const bool is_on_host = arrays.positions.place == on_host;
  if (!is_on_host) stay_on_gpu(scene, arrays.positions.place);
  read_kernel_file(scene);
  const Placement placement = place_scene(scene);
  const gravity::Law law = settings.law();
  gravity::ArraySums sums =
      sum_over_arrays(arrays, law, request.want, placement, pacing_of(request));
  if (!sums.are_finite) explain_bad_sums(arrays, law, sums);
  if (placement.precision == Precision::float32 && is_on_host &&
      (!placement.device.is_cuda() || settings.n <= most_examined_on_gpu)) {
    if (const auto warning = find_precision_warning(read_bodies(arrays), law)) warn(*warning);
  }
  return sums;
}

std::vector<gravity::AccelerationJerk> compute_jerks(const ForceRequest& request,
                                                     const ArrayView& velocities) {
  const GpuScope scope;
  gravity::Bodies bodies = read_bodies(pair_up(request.masses, request.positions));
  require_shape("velocities", velocities, std::span(request.positions.shape).first(2));
  bodies.velocity = read_vectors(velocities);
  io::require_possible_values(bodies, arrays_name);
  Scene scene = scene_of_forces(request.overrides);
  auto& settings = std::get<gravity::Settings>(scene.problem);
  settings.n = bodies.size();
  settings.integrator = &gravity::integrators().find("hermite");
  if (const int place = request.positions.place; place != on_host) stay_on_gpu(scene, place);
  std::vector<gravity::AccelerationJerk> pulls =
      sum_jerks(bodies, settings.law(), place_scene(scene), pacing_of(request)).pulls;
  refuse_coincident_bodies(bodies, settings.law());
  for (int i = 0; i < bodies.size(); ++i) {
    if (!is_finite(pulls[i].acceleration + pulls[i].jerk)) refuse_infinite_force(bodies, i);
  }
  return pulls;
}

}  // namespace laplace
