// Users' kernel files in a running simulation.
#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/run/live/session.hpp"
#include "sim/run/own/kernel_files.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

bool are_versions_of_one_file(const KernelFile* one, const KernelFile* other) {
  return one != nullptr && other != nullptr && one->is_gravity == other->is_gravity &&
         one->name == other->name;
}

std::array<int, 2> work_of_status(const Status& status) {
  const WorkShape shape = shape_of_work(status.scene, status.placement, std::nullopt);
  return {shape.nx, shape.ny};
}

}  // namespace

const SavedKernel* Status::newest_version_of(const KernelInfo& kernel) const {
  const auto found = std::ranges::find_if(kernel_files, [&](const SavedKernel& saved) {
    return are_versions_of_one_file(saved.file, kernel.file);
  });
  return found == kernel_files.end() ? nullptr : &*found;
}

void Session::remember(const SavedKernel& saved) {
  std::erase_if(status_.kernel_files, [&](const SavedKernel& earlier) {
    return are_versions_of_one_file(earlier.file, saved.file);
  });
  status_.kernel_files.push_back(saved);
}

void Session::note_kernel_file() {
  const Placement& placement = status_.placement;
  const KernelFile* file = placement.kernel.file;
  if (file == nullptr) return;
  // The errors of a later version stay in view.
  const SavedKernel* newest = status_.newest_version_of(placement.kernel);
  if (newest != nullptr && !newest->verdict.may_run) return;
  remember({file, placement.block,
            file->try_out(placement.device, placement.block, work_of_status(status_))});
}

std::optional<KernelWatcher::Problem> Session::problem_for_kernel_files() const {
  if (std::ranges::none_of(kernels_for(status_.scene), &KernelInfo::file)) return std::nullopt;
  const Placement& placement = status_.placement;
  const KernelFile* running = placement.kernel.file;
  return KernelWatcher::Problem{status_.is_gravity(), work_of_status(status_), status_.machine,
                                running, placement.block};
}

std::string Session::take_saved_kernel(const SavedKernel& saved) {
  const KernelFile& file = *saved.file;
  const KernelFile* running = status_.placement.kernel.file;
  const bool is_running = are_versions_of_one_file(running, &file) && !status_.replay;
  remember(saved);
  if (!saved.verdict.may_run) {
    throw InputError(describe_faults(file, {saved.verdict.faults.front()}) +
                     (is_running ? "\nThe last good version runs on." : ""));
  }
  use_version(file);
  if (is_running) {
    Compute changed = compute();
    changed.block = saved.block;
    try {
      set_compute(changed);
    } catch (const std::exception&) {
      use_version(*running);
      remember({&file, saved.block, {false, {{0, describe_current_error()}}}});
      throw;
    }
  }
  return fmt::format("reloaded {} in {}{}", file.name, format_duration(saved.since_saved.seconds()),
                     saved.verdict.faults.empty() ? "" : ", and it is wrong");
}

}  // namespace laplace
