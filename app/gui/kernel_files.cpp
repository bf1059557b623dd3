#include "app/gui/kernel_files.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "app/gui/actions.hpp"
#include "sim/run/planning.hpp"

namespace laplace::app {
namespace {

// `loaded` is the last version that may run, which may be `newest` itself.
Code code_of(const KernelFile& loaded, const SavedKernel* newest) {
  const KernelFile& shown = newest != nullptr ? *newest->file : loaded;
  Code code{.path = shown.name, .text = shown.text, .ptx = loaded.ptx()};
  if (&shown != &loaded) code.compiled_text = loaded.text;
  if (newest == nullptr) return code;
  for (const KernelFault& fault : newest->verdict.faults)
    code.marks.push_back(
        {fault.line, fault.message + (fault.hint.empty() ? "" : " " + fault.hint)});
  return code;
}

}  // namespace

std::vector<KernelInfo> listed_kernels(const Status& status) {
  std::vector<KernelInfo> kernels = kernels_for(status.scene);
  std::erase_if(kernels, [&](const KernelInfo& kernel) {
    return kernel.file != nullptr && kernel.file->path.empty() &&
           kernel.name != status.subject.kernel.name;
  });
  return kernels;
}

void choose_next_kernel_file(Model& model) {
  std::vector<KernelInfo> files = listed_kernels(model.status);
  std::erase_if(files, [](const KernelInfo& kernel) { return kernel.file == nullptr; });
  if (files.empty()) {
    model.say({"drop a .cu or .cl file on the window to run your own kernel"});
    return;
  }
  const auto running =
      std::ranges::find(files, model.status.subject.kernel.name, &KernelInfo::name);
  choose_kernel(model, files.end() - running > 1 ? running[1] : files.front());
}

void follow_kernel_files(Model& model) {
  for (const KernelInfo& kernel : kernels_for(model.status.scene)) {
    if (kernel.file == nullptr) continue;
    const std::string name(kernel.name);
    model.user_code[name] = code_of(*kernel.file, model.status.newest_version_of(kernel));
    const KernelFile* before = std::exchange(model.loaded_versions[name], kernel.file);
    if (before == nullptr || before == kernel.file) continue;
    model.measurements.forget_kernel(name);
    model.history.step_seconds_by_kernel.erase(name);
  }
}

std::string_view state_of_kernel_file(const Status& status, const KernelInfo& kernel) {
  const SavedKernel* newest = status.newest_version_of(kernel);
  if (newest == nullptr || newest->verdict.faults.empty()) return "";
  return newest->verdict.may_run ? "wrong" : "not loaded";
}

std::string kernel_file_notice(const Status& status) {
  const SavedKernel* newest = status.newest_version_of(status.placement.kernel);
  if (newest == nullptr || newest->verdict.faults.empty()) return "";
  const int line = newest->verdict.faults.front().line;
  return fmt::format("{} {}{}. K shows why.", newest->file->name,
                     newest->verdict.may_run ? "is wrong" : "runs as it last did, for a fault",
                     line > 0 ? fmt::format(" at line {}", line) : "");
}

}  // namespace laplace::app
