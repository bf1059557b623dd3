#include "sim/device/placement.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/portable.hpp"
#include "sim/core/text.hpp"
#include "sim/device/device.hpp"
#include "sim/device/kernel_file.hpp"
#include "sim/device/opencl/survey.hpp"

namespace laplace {
namespace {

Device usable_gpu(int index) {
  const std::vector<Device>& gpus = survey_cuda().gpus;
  if (index >= std::ssize(gpus)) {
    throw InputError(
        fmt::format("there is no device cuda:{}; the last one is cuda:{}", index, gpus.size() - 1));
  }
  const Device& gpu = gpus[index];
  if (const std::string reason = why_unusable(gpu); !reason.empty()) {
    throw RunError(fmt::format("cannot use {} ({}): {}. To run without it, pass --device cpu",
                               gpu.name, gpu.id(), reason));
  }
  return gpu;
}

Device choose_device(const Compute& compute, const std::optional<KernelInfo>& kernel,
                     const Recommendation& recommended, const Seat& seat) {
  const std::optional<DeviceRequest>& request = compute.device;
  if (kernel && request && !kernel->runs_on(request->processor)) {
    throw InputError(fmt::format("kernel '{}' does not run on device '{}': drop one of the two",
                                 kernel->name, request->text()));
  }
  Processor processor = recommended.too_small_for_a_gpu ? Processor::cpu : Processor::cuda;
  if (kernel) processor = kernel->processor();
  if (request) processor = request->processor;
  if (processor == Processor::cpu) return cpu_device();
  if (processor == Processor::opencl) return find_opencl_device(request->index);
  const CudaSurvey& survey = survey_cuda();
  if (!survey.gpus.empty()) {
    const int in_turn = seat.local_rank % static_cast<int>(survey.gpus.size());
    return usable_gpu(request && request->index != DeviceRequest::any ? request->index : in_turn);
  }
  if (survey.faulty) {
    throw RunError(fmt::format("cannot use the GPU: {}. To run without it, pass --device cpu",
                               survey.why_none));
  }
  if (!request && !kernel) return cpu_device();
  const bool suits_opencl =
      (!kernel || kernel->runs_on(Processor::opencl)) && opencl::survey().first_gpu() != nullptr;
  throw InputError(fmt::format("{} needs a CUDA GPU, but {}. Use {}--kernel {} or --device cpu",
                               kernel ? fmt::format("kernel '{}'", kernel->name) : "device 'cuda'",
                               survey.why_none, suits_opencl ? "--device opencl, " : "",
                               recommended.cpu_kernel));
}

// A file runs on the CPU or by its own language's back end, however small the problem.
Device choose_device_for_file(Compute compute, std::string_view name, std::string_view cpu_kernel,
                              const Seat& seat) {
  const Processor own = names_opencl_file(name) ? Processor::opencl : Processor::cuda;
  if (compute.device && compute.device->processor != Processor::cpu &&
      compute.device->processor != own)
    throw InputError(fmt::format(
        "{} is {}, so it does not run on device '{}': use --device {} or cpu", name,
        own == Processor::cuda ? "CUDA" : "OpenCL", compute.device->text(), name_of(own)));
  if (!compute.device && own == Processor::opencl)
    compute.device =
        DeviceRequest{opencl::survey().first_device() != nullptr ? own : Processor::cpu};
  return choose_device(compute, std::nullopt, {cpu_kernel}, seat);
}

// A kernel's usual block shrinks to fit, and one that was asked for is refused.
void fit_to_opencl_device(Placement& placement, bool is_block_asked_for) {
  const OpenClTraits& traits = placement.device.traits;
  if (placement.precision == Precision::float64 && !traits.has_double)
    throw InputError(
        fmt::format("{} ({}) has no double precision: use --precision single, or --device cpu",
                    placement.device.name, placement.device.id()));
  if (placement.ranks->are_several())
    throw InputError("the OpenCL back end does not run on several ranks: start only one");
  KernelInfo& kernel = placement.kernel;
  kernel.work_model = kernel.opencl_twin.value_or(kernel.work_model);
  Block& block = placement.block;
  const bool may_shrink = !is_block_asked_for && kernel.file == nullptr;
  while (block.threads() > traits.most_threads || block.x > traits.largest_block.x ||
         block.y > traits.largest_block.y) {
    if (!may_shrink || block.threads() == 1)
      throw InputError(
          fmt::format("{} cannot launch block {}: it allows {} threads, and at most {}x{}",
                      placement.device.name, block.text(), traits.most_threads,
                      traits.largest_block.x, traits.largest_block.y));
    (block.y > 1 ? block.y : block.x) /= 2;
  }
}

}  // namespace

std::optional<DeviceRequest> parse_device(std::string_view text) {
  if (text == "auto") return std::nullopt;
  if (text == "cpu") return DeviceRequest{Processor::cpu};
  for (const Processor processor : {Processor::cuda, Processor::opencl}) {
    const std::string prefix = std::string(name_of(processor)) + ":";
    if (text == name_of(processor)) return DeviceRequest{processor};
    const auto index =
        text.starts_with(prefix) ? parse_integer(text.substr(prefix.size())) : std::nullopt;
    if (index && *index >= 0 && *index < 1024)
      return DeviceRequest{processor, static_cast<int>(*index)};
  }
  throw InputError(unknown_name_message("device", text,
                                        {"auto", "cpu", "cuda", "cuda:1", "opencl", "opencl:1"}));
}

const Device& find_opencl_device(int index) {
  const opencl::Survey& survey = opencl::survey();
  if (survey.devices.empty())
    throw InputError(
        fmt::format("there is no OpenCL device: {}. Use --device cpu", survey.why_none()));
  if (index >= std::ssize(survey.devices))
    throw InputError(fmt::format("there is no device opencl:{}; the last one is {}", index,
                                 survey.devices.back().id()));
  const Device& device = survey.devices[std::max(index, 0)];
  if (!device.traits.fault.empty())
    throw RunError(fmt::format("cannot use {} ({}): {}. To run without it, pass --device cpu",
                               device.name, device.id(), device.traits.fault));
  return device;
}

std::optional<Block> parse_block(std::string_view text) {
  if (text == "auto") return std::nullopt;
  std::vector<std::int64_t> shape = parse_shape(text);
  if (shape.empty() || shape.size() > 2) {
    throw InputError(fmt::format("block '{}' is not a size: write auto, 256 or 32x8", text));
  }
  shape.resize(2, 1);
  const auto is_legal = [](std::int64_t count) { return count >= 1 && count <= max_block_threads; };
  if (!is_legal(shape[0]) || !is_legal(shape[1]) || !is_legal(shape[0] * shape[1])) {
    throw InputError(fmt::format("a GPU cannot launch block {}: a block has 1 to {} threads", text,
                                 max_block_threads));
  }
  return Block{static_cast<int>(shape[0]), static_cast<int>(shape[1])};
}

Precision parse_precision(std::string_view text) {
  if (text == "single") return Precision::float32;
  if (text == "double") return Precision::float64;
  throw InputError(unknown_name_message("precision", text, {"single", "double"}));
}

KernelInfo find_kernel(const std::vector<KernelInfo>& kernels, std::string_view name) {
  const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
  if (found != kernels.end()) return *found;
  if (names_kernel_file(name))
    throw InputError("a kernel file works only in view, render, run, potential and bench");
  throw InputError(unknown_name_message("kernel", name, names_in(kernels)));
}

std::string why_unavailable(const KernelInfo& kernel) {
  if (kernel.processor() == Processor::cpu || kernel.file != nullptr) return {};
  const std::vector<Device>& gpus = survey_cuda().gpus;
  if (gpus.empty()) return survey_cuda().why_none;
  // Finding any other fault would take a context on a GPU that may be another rank's.
  const Device& newest = *std::ranges::max_element(gpus, {}, &Device::capability);
  const std::string reason = why_too_old(newest);
  return reason.empty() ? "" : fmt::format("cannot use {}: {}", newest.name, reason);
}

Block choose_block(const KernelInfo& kernel, const std::optional<Block>& request) {
  if (!request || request == kernel.default_block || !kernel.takes_block())
    return kernel.default_block;
  const int threads = request->threads();
  if (kernel.shape == BlockShape::plane) {
    const bool is_bare_count = request->y == 1 && threads % warp_size == 0;
    return is_bare_count ? Block{warp_size, threads / warp_size} : *request;
  }
  if (kernel.shape == BlockShape::warps && threads % warp_size != 0) {
    note(fmt::format("kernel '{}' works in whole warps: block {} becomes {}", kernel.name,
                     request->text(), round_up(threads, warp_size)));
    return {round_up(threads, warp_size)};
  }
  return {threads};
}

Placement place(const Compute& compute, const std::vector<KernelInfo>& kernels,
                const Recommendation& recommended, const Ranks& ranks) {
  std::optional<KernelInfo> named;
  if (compute.kernel) named = find_kernel(kernels, *compute.kernel);
  const bool is_file = named && named->file != nullptr;
  const Device device =
      is_file ? choose_device_for_file(compute, named->name, recommended.cpu_kernel, ranks.seat())
              : choose_device(compute, named, recommended, ranks.seat());
  if (is_file) named->is_emulated = device.is_cpu();
  GpuChoice best{device.is_cpu() ? recommended.cpu_kernel : kernels.front().name};
  if (!device.is_cpu() && recommended.for_gpu) best = recommended.for_gpu(device);
  const KernelInfo kernel = named.value_or(find_kernel(kernels, best.kernel));
  const bool takes_advice = !compute.block && kernel.name == best.kernel;
  const int own_threads = ranks.are_several() ? ranks.seat().threads : default_thread_count();
  Placement placement{kernel,
                      device,
                      choose_block(kernel, takes_advice ? best.block : compute.block),
                      compute.threads > 0 ? compute.threads : own_threads,
                      compute.precision,
                      &ranks};
  if (device.is_opencl()) fit_to_opencl_device(placement, compute.block.has_value());
  return placement;
}

std::string describe(const Placement& placement) {
  const int threads = placement.kernel.threaded ? placement.threads : 1;
  std::string width = fmt::format("{} thread{}", threads, threads == 1 ? "" : "s");
  if (!placement.device.is_cpu() || placement.kernel.is_emulated) {
    width = placement.kernel.takes_block() ? "block " + placement.block.text() : "its own block";
  }
  const Ranks& ranks = *placement.ranks;
  return fmt::format(
      "kernel {}, {}, {} precision, on device {} ({}){}", placement.kernel.name, width,
      name_of(placement.precision), placement.device.id(), placement.device.name,
      ranks.are_several() ? fmt::format(", as the first of {} ranks", ranks.count()) : "");
}

std::string describe_faults(const KernelFile& file, const std::vector<KernelFault>& faults) {
  std::string text;
  for (const KernelFault& fault : faults) {
    text += fmt::format("{}{}{}: {}{}{}", text.empty() ? "" : "\n", file.name,
                        fault.line > 0 ? fmt::format(":{}", fault.line) : "", fault.message,
                        fault.hint.empty() ? "" : "\n  ", fault.hint);
  }
  return text;
}

}  // namespace laplace
