#include "sim/bench/plan.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <fmt/format.h>

#include "sim/bench/bench.hpp"
#include "sim/bench/block_choices.hpp"
#include "sim/bench/heat_problem.hpp"
#include "sim/bench/machine.hpp"
#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/run/opencl_planning.hpp"
#include "sim/run/own/kernel_files.hpp"

namespace laplace {
namespace {

constexpr std::string_view auto_kernel = "auto";

// Large enough to fill the device, and small enough to finish in seconds.
int default_bodies(const Placement& placement) {
  if (placement.device.is_cpu()) {
    return placement.kernel.is_tree ? 131072 : (placement.kernel.threaded ? 16384 : 4096);
  }
  int bodies = placement.device.multiprocessors >= 64 ? 1 << 20 : 1 << 18;
  if (placement.device.is_opencl())
    bodies = static_cast<int>(std::bit_floor(
        static_cast<unsigned>(1e5 * std::sqrt(std::min(placement.device.relative_size(), 128.0)))));
  return placement.precision == Precision::float64 ? bodies / 4 : bodies;
}

int default_side(const Placement& placement, bool has_materials) {
  if (placement.kernel.is_emulated) return 512;
  int side = placement.kernel.threaded ? 8192 : 2048;
  if (placement.device.is_cuda()) {
    side = placement.device.memory_bytes >= std::size_t{12} << 30U ? 16384 : 8192;
  }
  if (const Device& device = placement.device; device.is_opencl()) {
    const auto fits = [&](double cells) {
      return cells <= 0x1p23 * device.relative_size() &&
             32 * cells <= static_cast<double>(device.memory_bytes) &&
             8 * cells <= static_cast<double>(device.traits.largest_allocation);
    };
    for (side = 16384; side > 64 && !fits(1.0 * side * side);) side /= 2;
  }
  return has_materials ? side / 2 : side;
}

// A size meant for a GPU would keep a CPU kernel busy for hours.
bool is_too_slow(const Scene& scene, const Placement& placement) {
  if (!placement.device.is_cpu()) return false;
  if (const auto* heat = scene.heat()) {
    return heat->cell_count() > 1 << 26 && !placement.kernel.threaded;
  }
  const double pairs = gravity::cost_in_pairs(placement.kernel, scene.gravity()->n);
  return pairs > (placement.kernel.threaded ? 1e10 * placement.threads : 1.1e9);
}

void include_block(std::vector<Block>& blocks, Block block) {
  if (std::ranges::count(blocks, block) > 0) return;
  blocks.insert(std::ranges::upper_bound(blocks, block.threads(), {}, &Block::threads), block);
}

std::vector<Block> blocks_to_sweep(const BenchCase& planned) {
  std::vector<Block> blocks = block_choices(planned.placement.kernel, planned.placement.device);
  // Less than a warp makes a lesson, but never wins, and is slow to measure.
  std::erase_if(blocks, [](Block block) { return block.threads() < warp_size; });
  include_block(blocks, planned.placement.block);
  if (planned.auto_block) include_block(blocks, *planned.auto_block);
  return blocks;
}

class ProblemPlanner {
 public:
  ProblemPlanner(const BenchRequest& request, bool is_gravity)
      : request_(request),
        is_gravity_(is_gravity),
        kernels_(is_gravity ? gravity_kernels() : heat_kernels()),
        machine_{.device = request.device.empty() ? std::nullopt : parse_device(request.device),
                 .takes_opencl = !request.ranks->are_several()} {}

  void add_groups(std::vector<BenchGroup>& groups) {
    for (const std::string& size :
         is_gravity_ ? split_sizes("--n", request_.n) : split_sizes("--cells", request_.cells)) {
      for (const std::string& precision : precisions_of(request_)) {
        BenchGroup group = plan_group(size, precision);
        if (!group.empty()) groups.push_back(std::move(group));
      }
    }
  }

 private:
  BenchGroup plan_group(const std::string& size, const std::string& precision) {
    BenchGroup group;
    for (const KernelInfo& kernel : kernels_) {
      const bool is_insisted_on = is_named(kernel.name);
      if (!is_insisted_on && !is_wanted(kernel)) continue;
      if (!passes(kernel, why_not_in(precision, kernel.name))) continue;
      const Scene scene = make_scene(kernel.name, size, precision);
      if (!is_insisted_on &&
          !passes(kernel, asks_for_opencl(scene) ? why_unsuited_on_opencl(kernel.name, scene)
                                                 : why_unsuited(kernel.name, scene)))
        continue;
      const BenchCase planned = make_case(scene);
      if (is_insisted_on || !is_too_slow(scene, planned.placement)) {
        group.push_back(planned);
      } else {
        skip(kernel,
             fmt::format("too slow for {}; name it with --kernel to insist", describe_size(scene)));
      }
    }
    if (is_named(auto_kernel) && (!machine_.device || why_not_in(precision, auto_kernel).empty()))
      add_auto(group, make_case(make_scene(auto_kernel, size, precision)));
    for (BenchCase& planned : group) {
      if (request_.sweep && planned.placement.kernel.takes_block()) {
        planned.sweep = blocks_to_sweep(planned);
      }
    }
    return group;
  }

  // A row that is measured anyway is only marked.
  void add_auto(BenchGroup& group, const BenchCase& chosen) const {
    auto same = std::ranges::find_if(group, [&](const BenchCase& named) {
      return named.placement.kernel.name == chosen.placement.kernel.name &&
             (request_.sweep || named.placement.block == chosen.placement.block);
    });
    if (same == group.end()) same = group.insert(same, chosen);
    same->auto_block = chosen.placement.block;
  }

  BenchCase make_case(const Scene& scene) const {
    return {scene, place_scene(scene, *request_.ranks),
            request_.potential ? gravity::Want::potential : gravity::Want::acceleration};
  }

  Scene make_scene(std::string_view kernel, std::string size, const std::string& precision) const {
    io::Overrides overrides = compute_settings(request_);
    const auto scene_with_kernel = [&] {
      Scene scene = bench_scene(is_gravity_, overrides);
      if (kernel != auto_kernel) scene.compute.kernel = kernel;
      const bool has_precision = opencl_for(kernel) != nullptr &&
                                 (precision != "double" || opencl_for(kernel)->traits.has_double);
      if (!scene.compute.device && has_precision)
        scene.compute.device = DeviceRequest{Processor::opencl};
      return scene;
    };
    overrides.push_back({"compute.precision", precision});
    if (size.empty()) size = default_size(scene_with_kernel().compute);
    if (!is_gravity_) size = square_if_bare(size);
    overrides.push_back({is_gravity_ ? "gravity.n" : "heat.cells", size});
    if (is_gravity_ && !request_.model.empty())
      overrides.push_back({"gravity.model", request_.model});
    if (is_gravity_ && !request_.theta.empty())
      overrides.push_back({"gravity.theta", request_.theta});
    if (is_gravity_ && !request_.force_error.empty())
      overrides.push_back({"gravity.force_error", request_.force_error});
    if (is_gravity_ && request_.divide) overrides.push_back({"compute.divide", "true"});
    Scene scene = scene_with_kernel();
    if (is_gravity_) return scene;
    if (scene.heat()->dimensions() == 1) {
      throw InputError("the kernels are raced in 2D or 3D: write --cells 4096x4096");
    }
    pose_heat_problem(scene, request_.heated ? Filling::heated_materials
                                             : (request_.materials ? Filling::three_materials
                                                                   : Filling::uniform));
    return scene;
  }

  std::string default_size(Compute compute) const {
    // Any size will do for a kernel that place_scene is about to refuse.
    if (compute.kernel && opencl_for(*compute.kernel) == nullptr &&
        !why_unavailable(find_kernel(kernels_, *compute.kernel)).empty()) {
      return "1";
    }
    compute.block.reset();
    // For `auto`, these stand for any kernel that fills its device.
    const Placement placement = place(compute, kernels_, {"cpu-simd"});
    return std::to_string(is_gravity_ ? default_bodies(placement)
                                      : default_side(placement, request_.materials));
  }

  // The device that would run it by OpenCL, or null.
  const Device* opencl_for(std::string_view kernel) const {
    const bool has_twin =
        kernel == auto_kernel || find_kernel(kernels_, kernel).runs_on(Processor::opencl);
    return has_twin ? machine_.opencl_device() : nullptr;
  }

  // A precision that was asked for by name, of a kernel or device that was too, is refused later.
  std::string why_not_in(const std::string& precision, std::string_view kernel) const {
    const Device* device = opencl_for(kernel);
    const bool is_insisted_on =
        !request_.precision.empty() && (machine_.device || is_named(kernel));
    return precision != "double" || device == nullptr || device->traits.has_double || is_insisted_on
               ? ""
               : device->name + " has no double precision";
  }

  bool is_named(std::string_view kernel) const {
    return std::ranges::count(request_.kernels, kernel) > 0;
  }

  // Whether a kernel that the user did not name should run on this machine.
  bool is_wanted(const KernelInfo& kernel) {
    if (kernel.is_wrong || kernel.file != nullptr || !request_.kernels.empty()) return false;
    if (machine_.device) return kernel.runs_on(machine_.device->processor);
    return opencl_for(kernel.name) != nullptr || passes(kernel, why_unavailable(kernel));
  }

  bool passes(const KernelInfo& kernel, const std::string& objection) {
    if (!objection.empty()) skip(kernel, objection);
    return objection.empty();
  }

  void skip(const KernelInfo& kernel, const std::string& reason) {
    const std::string message =
        fmt::format("skipped {} {}: {}", is_gravity_ ? "gravity" : "heat", kernel.name, reason);
    if (noted_.insert(message).second) note(message);
  }

  const BenchRequest& request_;
  bool is_gravity_;
  std::vector<KernelInfo> kernels_;
  Machine machine_;
  std::set<std::string> noted_;
};

void refuse_other_problems_options(const BenchRequest& request) {
  if (request.problem == "heat") {
    if (!request.n.empty()) throw InputError("--n does not apply to heat: use --cells");
    if (request.potential) throw InputError("--potential does not apply to heat");
    if (request.divide) throw InputError("--divide does not apply to heat");
    if (!request.model.empty()) throw InputError("--model does not apply to heat");
    if (!request.theta.empty()) throw InputError("--theta does not apply to heat");
    if (!request.force_error.empty()) throw InputError("--force-error does not apply to heat");
  } else if (request.problem == "gravity") {
    if (!request.cells.empty()) throw InputError("--cells does not apply to gravity: use --n");
    if (request.materials) throw InputError("--materials does not apply to gravity");
  }
}

void refuse_unknown_kernels(const BenchRequest& request, bool has_gravity, bool has_heat) {
  std::vector<std::string> known{std::string(auto_kernel)};
  const auto learn = [&](const std::vector<KernelInfo>& kernels) {
    for (const KernelInfo& kernel : kernels) {
      if (std::ranges::count(known, kernel.name) == 0) known.emplace_back(kernel.name);
    }
  };
  if (has_gravity) learn(gravity_kernels());
  if (has_heat) learn(heat_kernels());
  for (const std::string& name : request.kernels) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(unknown_name_message("kernel", name, known));
    }
  }
}

// Puts the rows' names for the files'. The files settle what the request leaves open.
void add_files_to_bench(BenchRequest& request, bool& has_gravity, bool& has_heat) {
  std::vector<const KernelFile*> files;
  for (std::string& name : request.kernels) {
    if (!names_kernel_file(name)) continue;
    const std::string path = std::filesystem::absolute(name);
    const bool is_gravity = has_gravity && (!has_heat || !has_heat_kernel(path));
    files.push_back(read_kernel_file(is_gravity, path).file);
    name = files.back()->name;
  }
  if (files.empty()) return;
  if (request.precision.empty()) request.precision = "single";
  has_gravity = std::ranges::any_of(files, &KernelFile::is_gravity);
  has_heat = !std::ranges::all_of(files, &KernelFile::is_gravity);
  std::erase_if(files, [](const KernelFile* file) { return !file->is_gravity; });
  for (const KernelFile* file : files) request.potential |= !file->has(KernelFunction::forces);
  for (const KernelFile* file : files) {
    if (request.potential && !file->has(KernelFunction::potential)) {
      throw InputError(
          fmt::format("these rows time the potential, and {} has no kernel called "
                      "`potential`",
                      file->name));
    }
  }
}

}  // namespace

std::vector<BenchGroup> plan_bench(BenchRequest request) {
  refuse_other_problems_options(request);
  // Options for one problem alone narrow the run to that problem.
  const bool wants_gravity = request.problem == "gravity" || !request.n.empty() ||
                             request.potential || request.divide || !request.model.empty() ||
                             !request.theta.empty() || !request.force_error.empty();
  const bool wants_heat = request.problem == "heat" || !request.cells.empty() || request.materials;
  bool has_gravity = wants_gravity || !wants_heat;
  bool has_heat = wants_heat || !wants_gravity;
  add_files_to_bench(request, has_gravity, has_heat);
  refuse_unknown_kernels(request, has_gravity, has_heat);

  std::vector<BenchGroup> groups;
  if (has_gravity) ProblemPlanner(request, true).add_groups(groups);
  if (has_heat) ProblemPlanner(request, false).add_groups(groups);
  if (groups.empty()) throw InputError("no kernel here can run that size in reasonable time");
  return groups;
}

std::vector<std::string> split_sizes(std::string_view option, const std::string& list) {
  // The commas of a scene's [512, 512] part no sizes.
  if (list.empty() || list.starts_with('[')) return {list};
  std::vector<std::string> sizes;
  for (const std::string_view size : split(list, ',')) {
    sizes.emplace_back(trim(size));
    if (sizes.back().empty()) {
      throw InputError(fmt::format("{} has an empty size in its list '{}'", option, list));
    }
  }
  return sizes;
}

std::string square_if_bare(const std::string& cells) {
  return parse_shape(cells).size() == 1 ? cells + "x" + cells : cells;
}

std::vector<std::string> precisions_of(const BenchRequest& request) {
  if (request.precision.empty()) return {"single", "double"};
  return {request.precision};
}

io::Overrides compute_settings(const BenchRequest& request) {
  io::Overrides settings{{"compute.block", request.block},
                         {"compute.device", request.device},
                         {"compute.threads", request.threads}};
  std::erase_if(settings, [](const io::Override& setting) { return setting.value.empty(); });
  return settings;
}

}  // namespace laplace
