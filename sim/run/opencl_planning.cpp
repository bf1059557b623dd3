#include "sim/run/opencl_planning.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/heat/problem/forcing.hpp"

namespace laplace {

bool asks_for_opencl(const Scene& scene) {
  const Compute& compute = scene.compute;
  if (compute.device) return compute.device->processor == Processor::opencl;
  return names_opencl_file(compute.kernel.value_or("")) &&
         opencl::survey().first_device() != nullptr;
}

std::string beyond_opencl(const Scene& scene) {
  if (const heat::Settings* heat = scene.heat()) {
    if (heat->method == heat::Method::forward_euler)
      return heat->beyond_linear.empty() ? "" : "heat with " + heat->beyond_linear;
    return scene.is_steady() ? "the steady method" : "the implicit method";
  }
  const gravity::Settings& gravity = *scene.gravity();
  if (scene.ensemble) return "an ensemble";
  if (scene.sums_its_own_forces())
    return fmt::format("the integrator {}", gravity.integrator->name);
  if (!gravity.fields.empty()) return "external fields";
  if (gravity.has_relativity) return "relativity";
  return names_tree(scene) ? "the tree" : "";
}

std::string why_unsuited_on_opencl(std::string_view kernel, const Scene& scene) {
  if (!find_kernel(kernels_for(scene), kernel).runs_on(Processor::opencl))
    return "it has no OpenCL version";
  if (kernel != "fused" || scene.heat()->is_uniform_2d()) return why_unsuited(kernel, scene);
  return "by OpenCL it steps only a 2D grid of one material with constant walls, and this scene "
         "has " +
         scene.heat()->beyond_uniform_2d();
}

void refuse_what_opencl_cannot(const Scene& scene) {
  if (const std::string lack = beyond_opencl(scene); !lack.empty())
    throw InputError(
        fmt::format("the OpenCL back end does not run {}: use --device cpu or cuda", lack));
  const std::optional<std::string>& kernel = scene.compute.kernel;
  if (!kernel || names_kernel_file(*kernel) ||
      find_kernel(kernels_for(scene), *kernel).runs_on(Processor::cpu))
    return;
  if (const std::string reason = why_unsuited_on_opencl(*kernel, scene); !reason.empty())
    throw InputError(fmt::format("kernel '{}' cannot run this: {}. Use --kernel auto or direct",
                                 *kernel, reason));
}

std::string why_not_on(const Device& opencl_device, const Scene& scene) {
  if (const std::string lack = beyond_opencl(scene); !lack.empty())
    return "the OpenCL back end does not run " + lack;
  if (scene.compute.precision == Precision::float64 && !opencl_device.traits.has_double)
    return opencl_device.name + " has no double precision";
  if (scene.compute.kernel) return {};
  if (scene.gravity() != nullptr && !scene.gravity()->integrator->make)
    return "the OpenCL back end lacks some of the integrators that auto may choose";
  return scene.heat() != nullptr && heat::Forcing(*scene.heat()).cells_vary
             ? "by OpenCL, a moving source would be copied to the device at every step"
             : "";
}

std::optional<std::string> suggest_opencl(const Scene& scene, const Placement& placement) {
  if (!placement.device.is_cpu() || scene.compute.device || scene.compute.kernel ||
      placement.ranks->are_several() || !beyond_opencl(scene).empty() ||
      is_too_small_for_a_gpu(scene) || !survey_cuda().gpus.empty())
    return std::nullopt;
  const opencl::Survey& survey = opencl::quick_survey();
  if (survey.has_broken_driver) return survey.why_none();
  const Device* gpu = survey.first_gpu();
  if (gpu == nullptr) return std::nullopt;
  const bool lacks_precision = placement.precision == Precision::float64 && !gpu->traits.has_double;
  return fmt::format("this could run on {}, with --device opencl{}", gpu->name,
                     lacks_precision ? " --precision single" : "");
}

}  // namespace laplace
