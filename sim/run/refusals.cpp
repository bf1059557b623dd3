#include "sim/run/refusals.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/device/device.hpp"
#include "sim/device/generated_kernel.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/dynamics.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/run/opencl_planning.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

void refuse_what_own_sums_cannot(const Scene& scene, const Ranks& ranks) {
  const std::string_view name = scene.gravity()->integrator->name;
  if (scene.runs_only_on_cpu() && asks_for_gpu(scene)) {
    throw InputError(
        fmt::format("an ensemble by {} does not run on a GPU: use --device cpu, or the integrator "
                    "wisdom-holman",
                    name));
  }
  if (!scene.ensemble && ranks.are_several())
    throw InputError(
        fmt::format("the integrator {} does not run on several ranks: start only one", name));
  if (scene.ensemble && scene.gravity()->integrator->needs_tree)
    throw InputError(fmt::format(
        "an ensemble sums exactly, and {} needs a tree: choose another integrator", name));
  if (scene.ensemble && (names_tree(scene) || scene.compute.precision == Precision::float32))
    throw InputError(
        "an ensemble sums exactly, in double precision: use --kernel auto and --precision double");
}

void refuse_what_divided_bodies_cannot(const Scene& scene, const Ranks& ranks) {
  const gravity::Settings& gravity = *scene.gravity();
  const auto refuse_if = [](bool is_refused, const std::string& feature) {
    if (is_refused)
      throw InputError(fmt::format("compute.divide cannot go with {}: drop one", feature));
  };
  const gravity::IntegratorInfo& integrator = *gravity.integrator;
  const std::string by_name = fmt::format("the integrator {}", integrator.name);
  refuse_if(scene.ensemble.has_value(), "an ensemble");
  refuse_if(integrator.needs_exact_forces, by_name);
  if (!ranks.are_several()) return;
  refuse_if(integrator.make && integrator.shares.empty(), by_name);
  refuse_if(gravity.has_relativity, "relativity");
  refuse_if(gravity.removal.has_collisions(), "collisions");
  refuse_if(gravity.removal.has_escapes(), "gravity.escape_radius");
  refuse_if(gravity.readings != gravity::ReadingSettings{}, "gravity.readings");
}

void refuse_what_general_heat_cannot(const Scene& scene) {
  const heat::Settings& heat = *scene.heat();
  if (heat.cell_count() * heat.field_count() > INT32_MAX / 2) {
    throw InputError(fmt::format(
        "heat with {} takes at most 1,073,741,823 cells, over all its fields", heat.beyond_linear));
  }
  if (asks_for_gpu(scene) && needs_missing_compiler(scene)) {
    throw InputError(
        fmt::format("on a GPU, heat with {} must be compiled to run in single precision: use "
                    "--precision double or --device cpu. {}",
                    heat.beyond_linear, why_no_compiler()));
  }
}

void refuse_what_kernel_cannot(const std::string& name, const Scene& scene, const Ranks& ranks) {
  if (find_kernel(kernels_for(scene), name).is_wrong && !scene.permissions.wrong_kernels) {
    throw InputError(fmt::format(
        "kernel '{}' is wrong on purpose, to teach from: only `laplace view` runs it", name));
  }
  if (const std::string reason = why_unsuited(name, scene); !reason.empty()) {
    throw InputError(fmt::format(
        "kernel '{}' cannot run this: {}. Use --kernel auto{}", name, reason,
        scene.sums_its_own_forces() || !why_tree(scene).empty() ? "" : ", direct or cpu-simd"));
  }
  if (names_kernel_file(name) && scene.compute.precision == Precision::float64) {
    throw InputError(
        fmt::format("kernel '{}' takes floats, so it cannot run in double precision", name));
  }
  if (names_kernel_file(name) && ranks.are_several()) {
    throw InputError(fmt::format(
        "kernel '{}' takes the whole problem, so several ranks cannot share it: start only one",
        name));
  }
}

}  // namespace

std::string why_tree(const Scene& scene) {
  const gravity::Settings* gravity = scene.gravity();
  if (gravity == nullptr) return "";
  if (scene.compute.divides) return "compute.divide";
  return gravity->integrator->needs_tree ? std::string(gravity->integrator->name) : "";
}

bool needs_missing_compiler(const Scene& scene) {
  return scene.is_beyond_linear() && scene.compute.precision == Precision::float32 &&
         !survey_cuda().gpus.empty() && !why_no_compiler().empty();
}

std::string why_unsuited(std::string_view kernel, const Scene& scene) {
  if (scene.heat() != nullptr) return heat::why_unsuited(kernel, *scene.heat());
  const gravity::IntegratorInfo& integrator = *scene.gravity()->integrator;
  if (scene.ensemble && kernel != "cpu-simd" && (kernel != "symmetric" || scene.runs_only_on_cpu()))
    return "an ensemble sums the forces itself";
  // There, that kernel measures the energy.
  if (integrator.is_self_contained && kernel != "symmetric" &&
      (names_kernel_file(kernel) ||
       find_kernel(gravity_kernels(), kernel).processor() == Processor::cuda))
    return fmt::format("{} sums the forces itself", integrator.name);
  if (integrator.needs_double && names_kernel_file(kernel))
    return fmt::format("{} needs double precision, and a kernel file takes floats",
                       integrator.name);
  if (const std::string asker = why_tree(scene);
      !asker.empty() &&
      (names_kernel_file(kernel) || !find_kernel(gravity_kernels(), kernel).is_tree))
    return asker + " needs a tree";
  if (!integrator.needs_exact_forces || !find_kernel(gravity_kernels(), kernel).is_tree) return "";
  return fmt::format("{} needs exact forces, and a tree's are approximate", integrator.name);
}

void refuse_unsuited_compute(const Scene& scene, const Ranks& ranks) {
  if (asks_for_opencl(scene)) refuse_what_opencl_cannot(scene);
  if (scene.is_beyond_linear()) refuse_what_general_heat_cannot(scene);
  if (scene.heat() != nullptr && scene.heat()->stores_flux &&
      scene.heat()->cell_count() > INT32_MAX / 2)
    throw InputError("the flux is stored for at most 1,073,741,823 cells");
  if (scene.gravity() != nullptr) require_compatible(*scene.gravity());
  if (scene.gravity() != nullptr && scene.compute.divides)
    refuse_what_divided_bodies_cannot(scene, ranks);
  if (scene.sums_its_own_forces()) refuse_what_own_sums_cannot(scene, ranks);
  if (scene.compute.kernel) refuse_what_kernel_cannot(*scene.compute.kernel, scene, ranks);
  if (scene.compute.precision == Precision::float64) return;
  if (scene.gravity() != nullptr && scene.gravity()->integrator->needs_double) {
    throw InputError(fmt::format("{} keeps 16 digits, and needs --precision double",
                                 scene.gravity()->integrator->name));
  }
  if (scene.is_beyond_linear() && !scene.takes_single_heat())
    throw InputError(
        fmt::format("heat with {} needs double precision", scene.heat()->beyond_linear));
  if (scene.heat() != nullptr && scene.heat()->method != heat::Method::forward_euler) {
    throw InputError("the implicit and steady methods solve in double precision");
  }
}

}  // namespace laplace
