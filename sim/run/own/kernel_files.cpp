#include "sim/run/own/kernel_files.hpp"

#include <deque>
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/system/disk_cache.hpp"
#include "sim/core/text.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/gravity/work_models.hpp"
#include "sim/heat/kernel_table.hpp"
#include "sim/heat/work_models.hpp"
#include "sim/io/files.hpp"
#include "sim/run/own/kernel_version.hpp"
#include "sim/run/own/launchers.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

struct KernelFileStore {
  std::recursive_mutex mutex;
  std::deque<KernelVersion> versions;
  std::map<std::string, std::string, std::less<>> provided_texts;
};

// Never destroyed: rows point into it, and CUDA may have shut down by then.
KernelFileStore& kernel_file_store() {
  static KernelFileStore& store = *new KernelFileStore;
  return store;
}

// Three differences, four multiply-adds and the inverse square root.
template <Cost (*cost_of_forces)(const WorkShape&)>
Cost cost_of_potential(const WorkShape& work) {
  return {12, cost_of_forces(work).bytes};
}

// A kernel with shared memory is taken to stage tiles there, as `tiled` does.
WorkModel gravity_work_model(const KernelFile& file) {
  constexpr auto by_warp = gravity::source_shared_by<warp_size>;
  constexpr auto by_block = gravity::source_shared_by_block;
  const bool is_tiled =
      file.text.find(names_opencl_file(file.name) ? "barrier(" : "__shared__") != not_found;
  if (file.has(KernelFunction::forces)) return {is_tiled ? by_block : by_warp};
  return {is_tiled ? cost_of_potential<by_block> : cost_of_potential<by_warp>};
}

std::string_view idea_of(const KernelFile& file) {
  if (!file.is_gravity) return "Your own kernel. Laplace fills its ghost cells.";
  if (!file.has(KernelFunction::forces))
    return "Your own kernel sums the potential. The forces are Laplace's.";
  if (!file.has(KernelFunction::potential))
    return "Your own kernel sums the forces. The potential is Laplace's.";
  return "Your own kernels sum the forces and the potential.";
}

std::vector<KernelInfo> rows_of_problem(bool is_gravity) {
  return is_gravity ? gravity_kernels() : heat_kernels();
}

// Two students may each have a solution.cu.
std::string unused_row_name(const std::filesystem::path& file,
                            const std::vector<KernelInfo>& rows) {
  std::string name = file.filename();
  for (int copy = 2; std::ranges::count(rows, name, &KernelInfo::name) > 0 ||
                     kernel_file_store().provided_texts.contains(name);
       ++copy) {
    name = fmt::format("{}-{}{}", file.stem().string(), copy, file.extension().string());
  }
  return name;
}

KernelInfo add_version(bool is_gravity, const std::string& name, const std::string& path,
                       std::string bytes) {
  const KernelVersion& version =
      kernel_file_store().versions.emplace_back(is_gravity, name, path, std::move(bytes));
  if (!version.has_a_kernel()) throw InputError(describe_faults(version, version.reading_faults()));
  use_version(version);
  return find_kernel(rows_of_problem(is_gravity), name);
}

KernelInfo row_of_file(bool is_gravity, std::string_view name, bool reads_again) {
  KernelFileStore& store = kernel_file_store();
  const std::lock_guard guard(store.mutex);
  const std::vector<KernelInfo> rows = rows_of_problem(is_gravity);
  auto row = std::ranges::find(rows, name, &KernelInfo::name);
  if (!names_kernel_file(name) || (row != rows.end() && row->file->path.empty()))
    return find_kernel(rows, name);
  if (const auto provided = store.provided_texts.find(name);
      provided != store.provided_texts.end() && row == rows.end()) {
    return add_version(is_gravity, provided->first, "", provided->second);
  }
  const std::string path =
      row != rows.end() ? row->file->path : std::filesystem::absolute(name).string();
  row = std::ranges::find_if(rows, [&](const KernelInfo& kernel) {
    std::error_code missing;
    return kernel.file != nullptr &&
           (kernel.file->path == path ||
            std::filesystem::equivalent(kernel.file->path, path, missing));
  });
  if (row != rows.end() && !reads_again) return *row;
  std::string bytes = io::read_file(path, largest_kernel_file);
  if (row != rows.end() && row->file->sha256 == sha256(bytes)) return *row;
  return add_version(is_gravity,
                     row != rows.end() ? std::string(row->name) : unused_row_name(path, rows), path,
                     std::move(bytes));
}

}  // namespace

KernelInfo find_or_add_kernel(bool is_gravity, std::string_view name) {
  return row_of_file(is_gravity, name, false);
}

KernelInfo read_kernel_file(bool is_gravity, std::string_view name) {
  return row_of_file(is_gravity, name, true);
}

void add_kernel_file(Scene& scene) {
  std::optional<std::string>& name = scene.compute.kernel;
  if (name) name = find_or_add_kernel(scene.gravity() != nullptr, *name).name;
}

void read_kernel_file(Scene& scene) {
  std::optional<std::string>& name = scene.compute.kernel;
  if (!name || !names_kernel_file(*name)) return;
  const KernelInfo row = read_kernel_file(scene.gravity() != nullptr, *name);
  name = row.name;
  note(fmt::format("{}: {}", row.name, row.idea));
}

bool has_heat_kernel(const std::string& path) {
  return KernelVersion(false, "", path, io::read_file(path, largest_kernel_file)).has_a_kernel();
}

void provide_kernel_text(const std::string& name, std::string_view text) {
  KernelFileStore& store = kernel_file_store();
  const std::lock_guard guard(store.mutex);
  store.provided_texts.try_emplace(name, text);
}

const KernelFile& make_next_version(const KernelFile& earlier, std::string bytes) {
  KernelFileStore& store = kernel_file_store();
  const std::lock_guard guard(store.mutex);
  return store.versions.emplace_back(earlier.is_gravity, earlier.name, earlier.path,
                                     std::move(bytes));
}

void use_version(const KernelFile& file) {
  const bool is_opencl = names_opencl_file(file.name);
  KernelInfo info{
      .name = file.name,
      .idea = idea_of(file),
      .shape = file.is_gravity ? BlockShape::line : BlockShape::plane,
      .default_block = file.default_block,
      .work_model = file.is_gravity ? gravity_work_model(file) : WorkModel{heat::cost_of_rows},
      .is_emulated =
          is_opencl ? opencl::survey().first_device() == nullptr : survey_cuda().gpus.empty(),
      .file = &file};
  if (is_opencl) info = with_opencl_twin(info);
  if (file.is_gravity) {
    gravity::kernel_table().add_or_replace({info, make_file_sum});
  } else {
    heat::Kernel row{info, nullptr, heat::Features::square_cells};
    row.make_launcher = make_file_sweep;
    heat::kernel_table().add_or_replace(std::move(row));
  }
}

}  // namespace laplace
