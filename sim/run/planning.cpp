#include "sim/run/planning.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/device/device.hpp"
#include "sim/device/generated_kernel.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/gravity/diagnostics/checks.hpp"
#include "sim/gravity/dynamics.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/run/opencl_planning.hpp"

namespace laplace {
namespace {

struct Footprint {
  double solver;  // on its device
  double host;    // for the state on its way in, or out to a snapshot
};

// Of one rank.
Footprint footprint(const Scene& scene, int ranks, bool on_gpu) {
  if (const auto* gravity = scene.gravity()) {
    const bool is_double_tree = names_tree(scene) && scene.compute.precision == Precision::float64;
    const bool is_file = names_kernel_file(scene.compute.kernel.value_or(""));
    const double own = gravity->integrator->is_self_contained ? 300 : 0;
    const double held = 1.0 * gravity->n / (scene.compute.divides ? ranks : 1);
    return {(own + (is_double_tree || is_file ? 250.0 : 190.0)) * held,
            (200 + gravity->integrator->host_bytes_per_body) * held};
  }
  const heat::Settings& heat = *scene.heat();
  const double own_cells = static_cast<double>(heat.cell_count()) / ranks;
  const double fields = heat.field_count();
  // On a grid of equal cells, few have a shape of their own.
  const double shapes = heat.has_equal_cells() ? 0 : 200 * own_cells;
  const double general =
      shapes + (300 + 70 * heat.dimensions() + 40 * (fields - 1)) * fields * own_cells;
  const double flux = heat.stores_flux ? general : 0;
  if (heat.has_simple_formulas())
    return {(on_gpu ? 4.1 : 3.1) * state_bytes(scene) / ranks,
            2 * state_bytes(scene) / ranks + flux};
  if (!heat.beyond_linear.empty()) {
    const double to_start =
        on_gpu && !scene.time.dt && !scene.is_steady() && !finds_dt_on_its_device(heat) ? general
                                                                                        : 0;
    return {general,
            (on_gpu ? 64 : 24) * fields * own_cells + 2 * shapes + std::max(flux, to_start)};
  }
  const auto real_bytes = static_cast<double>(bytes_of(scene.compute.precision));
  // Two seams and their mailboxes weigh as much as eight halos.
  const double seams = ranks > 1 ? 8.0 * deepest_halo(heat, ranks) / heat.layers() : 0;
  const double rows = static_cast<double>(heat.ny()) * heat.nz() * (1.0 / ranks + seams);
  const double padded = rows * round_up(heat.nx(), heat::row_alignment);
  // Two grids; then a source and the regions; then the multigrid, whose levels may halve one axis
  // at a time.
  double solver = 2 * real_bytes * padded;
  if (names_kernel_file(scene.compute.kernel.value_or(""))) solver *= 2;
  if (!heat.is_uniform_2d()) solver += (real_bytes + 1) * padded;
  if (on_gpu && heat.has_only_a_moving_source()) solver += real_bytes * padded;
  if (heat.method != heat::Method::forward_euler) {
    double rimmed = 1;
    for (const heat::Axis& axis : heat.axes) rimmed *= axis.cells + 2;
    solver += real_bytes * (padded + rimmed * (2 * (heat.dimensions() + 3) + 3));
  }
  return {solver, (real_bytes + (heat.regions.empty() ? 0 : 1)) * rows * heat.nx() + flux};
}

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
  if (scene.ensemble && (names_tree(scene) || scene.compute.precision == Precision::float32))
    throw InputError(
        "an ensemble sums exactly, in double precision: use --kernel auto and --precision double");
}

// What asks for a tree kernel; empty if nothing does.
std::string why_tree(const Scene& scene) {
  const gravity::Settings* gravity = scene.gravity();
  if (gravity == nullptr) return "";
  if (scene.compute.divides) return "compute.divide";
  return gravity->integrator->needs_tree ? std::string(gravity->integrator->name) : "";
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

bool needs_missing_compiler(const Scene& scene) {
  return scene.is_beyond_linear() && scene.compute.precision == Precision::float32 &&
         !survey_cuda().gpus.empty() && !why_no_compiler().empty();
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
  if (const auto& name = scene.compute.kernel) {
    if (find_kernel(kernels_for(scene), *name).is_wrong && !scene.permissions.wrong_kernels) {
      throw InputError(fmt::format(
          "kernel '{}' is wrong on purpose, to teach from: only `laplace view` runs it", *name));
    }
    if (const std::string reason = why_unsuited(*name, scene); !reason.empty()) {
      throw InputError(fmt::format(
          "kernel '{}' cannot run this: {}. Use --kernel auto{}", *name, reason,
          scene.sums_its_own_forces() || !why_tree(scene).empty() ? "" : ", direct or cpu-simd"));
    }
    if (names_kernel_file(*name) && scene.compute.precision == Precision::float64) {
      throw InputError(
          fmt::format("kernel '{}' takes floats, so it cannot run in double precision", *name));
    }
    if (names_kernel_file(*name) && ranks.are_several()) {
      throw InputError(fmt::format(
          "kernel '{}' takes the whole problem, so several ranks cannot share it: start only one",
          *name));
    }
  }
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

void require_largest_array(const Scene& scene, const Device& device) {
  const heat::Settings* heat = scene.heat();
  const double bytes =
      heat != nullptr
          ? static_cast<double>(bytes_of(scene.compute.precision) * heat->grid().pitch) *
                heat->ny() * heat->nz()
          : 32.0 * scene.gravity()->n;
  const auto most = static_cast<double>(device.traits.largest_allocation);
  if (bytes > most)
    throw InputError(
        fmt::format("{} would need an array of {}, and {} allows {} in one: use a smaller size",
                    describe_size(scene), format_bytes(bytes), device.name, format_bytes(most)));
}

void require_room(const Scene& scene, const Placement& placement) {
  const Ranks& ranks = *placement.ranks;
  const bool on_gpu = placement.device.is_cuda();
  const Footprint bytes = footprint(scene, ranks.count(), on_gpu);
  if (!placement.device.is_cpu())
    require_memory(placement.device, bytes.solver, describe_size(scene));
  if (placement.device.is_opencl()) require_largest_array(scene, placement.device);
  // OpenCL's solvers keep a copy on the host.
  require_memory(cpu_device(), bytes.host + (on_gpu ? 0 : bytes.solver), describe_size(scene),
                 ranks.seat().local_ranks);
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

std::vector<KernelInfo> gravity_kernels() {
  return gravity::kernel_table().list<KernelInfo>();
}

std::vector<KernelInfo> heat_kernels() {
  return heat::kernel_table().list<KernelInfo>();
}

std::vector<KernelInfo> kernels_for(const Scene& scene) {
  return scene.gravity() != nullptr ? gravity_kernels() : heat_kernels();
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
