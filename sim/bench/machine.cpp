#include "sim/bench/machine.hpp"

#include <algorithm>

#include "sim/bench/bench.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/device/opencl/survey.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

bool is_told_to_leave_cuda(const Machine& machine) {
  return machine.device && machine.device->processor != Processor::cuda;
}

// There must be one.
const Device& chosen_gpu(const Machine& machine) {
  const std::vector<Device>& gpus = survey_cuda().gpus;
  const int index = machine.device ? machine.device->index : 0;
  return gpus[std::clamp<std::ptrdiff_t>(index, 0, std::ssize(gpus) - 1)];
}

}  // namespace

const Device* Machine::opencl_device() const {
  if (device)
    return device->processor == Processor::opencl ? &find_opencl_device(device->index) : nullptr;
  if (!takes_opencl) return nullptr;
  const bool has_cuda = !survey_cuda().gpus.empty() && why_unusable(chosen_gpu(*this)).empty();
  return has_cuda ? nullptr : opencl::survey().first_gpu();
}

std::string Machine::why_no_cuda() const {
  if (survey_cuda().gpus.empty()) {
    const bool blames_opencl = !device && takes_opencl && opencl::survey().has_broken_driver;
    return survey_cuda().why_none + (blames_opencl ? ", and " + opencl::survey().why_none() : "");
  }
  if (is_told_to_leave_cuda(*this)) return "--device " + device->text() + " was given";
  return opencl_device() != nullptr ? why_unusable(chosen_gpu(*this)) : gpu_fault();
}

std::string Machine::gpu_fault() const {
  if (is_told_to_leave_cuda(*this) || opencl_device() != nullptr) return {};
  const CudaSurvey& survey = survey_cuda();
  if (survey.gpus.empty()) return survey.faulty ? "cannot use the GPU: " + survey.why_none : "";
  const Device& gpu = chosen_gpu(*this);
  const std::string reason = why_unusable(gpu);
  return reason.empty() ? "" : "cannot use " + gpu.name + ": " + reason;
}

std::string Machine::describe_cpu() const {
  const int count = threads > 0 ? threads : default_thread_count();
  return cpu_device().name + ", " + std::to_string(count) + (count == 1 ? " thread" : " threads");
}

const Device& Machine::best_device() const {
  if (const Device* found = opencl_device()) return *found;
  return why_no_cuda().empty() ? chosen_gpu(*this) : cpu_device();
}

const Device& Machine::device_for_file(std::string_view name) const {
  if (!names_opencl_file(name)) return best_device().is_cuda() ? best_device() : cpu_device();
  const Device* found = device ? opencl_device() : opencl::survey().first_device();
  return found != nullptr ? *found : cpu_device();
}

Machine read_machine(const io::Overrides& overrides) {
  Scene scene = bench_scene(false, overrides);
  scene.compute.precision = Precision::float32;
  if (scene.compute.device) place_scene(scene);
  return {scene.compute.device, scene.compute.threads};
}

Machine read_machine_with_opencl(const io::Overrides& overrides) {
  Machine machine = read_machine(overrides);
  machine.takes_opencl = true;
  return machine;
}

}  // namespace laplace
