#include "sim/device/opencl/survey.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "sim/core/error.hpp"
#include "sim/core/portable.hpp"
#include "sim/core/system/process.hpp"
#include "sim/core/text.hpp"
#include "sim/device/opencl/api.hpp"

namespace laplace {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Block, x, y)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(OpenClTraits, is_gpu, has_double, lanes, largest_block,
                                   most_threads, largest_allocation, fault)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Device, processor, index, name, multiprocessors, memory_bytes,
                                   shared_bytes_per_block, traits)

namespace opencl {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Survey, devices, faults)

namespace {

// Drivers print things of their own.
constexpr std::string_view survey_mark = "laplace-survey ";

template <class Value>
Value ask_device(cl_device_id device, cl_device_info key) {
  return query<Value>(LAPLACE_CL(clGetDeviceInfo), device, key);
}

std::string find_device_fault(cl_device_id device) {
  const auto version = ask_device<std::string>(device, CL_DEVICE_OPENCL_C_VERSION);
  if (version.starts_with("OpenCL C 1.0") || version.starts_with("OpenCL C 1.1"))
    return fmt::format("it has {}, and Laplace needs 1.2", version.substr(0, 12));
  if (ask_device<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE)
    return "its driver says that it is not available";
  if (ask_device<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE)
    return "its driver has no compiler";
  const bool has_long =
      ask_device<std::string>(device, CL_DEVICE_PROFILE) == "FULL_PROFILE" ||
      ask_device<std::string>(device, CL_DEVICE_EXTENSIONS).find("cles_khr_int64") != not_found;
  return has_long ? "" : "it has no 64-bit integers";
}

// A compute unit is a whole multiprocessor of NVIDIA's or AMD's, but one small part of Intel's.
int guess_lanes(cl_device_id device, bool is_gpu) {
  constexpr cl_uint nvidia = 0x10DE;
  constexpr cl_uint amd = 0x1002;
  if (!is_gpu) return 2;
  const auto vendor = ask_device<cl_uint>(device, CL_DEVICE_VENDOR_ID);
  return vendor == nvidia ? 128 : (vendor == amd ? 64 : 8);
}

bool masks_doubles() {
  const char* value = std::getenv("LAPLACE_OPENCL_NO_DOUBLE");
  return value != nullptr && std::string_view(value) == "1";
}

Device describe_device(cl_device_id handle) {
  const auto threads = [](std::size_t count) {
    return static_cast<int>(std::min<std::size_t>(count, max_block_threads));
  };
  const auto sizes = ask_device<std::vector<std::size_t>>(handle, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const bool is_gpu =
      (ask_device<cl_device_type>(handle, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  return {
      .processor = Processor::opencl,
      .name = std::string(trim(ask_device<std::string>(handle, CL_DEVICE_NAME))),
      .multiprocessors = static_cast<int>(ask_device<cl_uint>(handle, CL_DEVICE_MAX_COMPUTE_UNITS)),
      .memory_bytes = ask_device<cl_ulong>(handle, CL_DEVICE_GLOBAL_MEM_SIZE),
      .shared_bytes_per_block = ask_device<cl_ulong>(handle, CL_DEVICE_LOCAL_MEM_SIZE),
      .traits = {
          is_gpu,
          ask_device<std::string>(handle, CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != not_found &&
              !masks_doubles(),
          guess_lanes(handle, is_gpu),
          {threads(sizes.at(0)), threads(sizes.at(1))},
          threads(ask_device<std::size_t>(handle, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
          ask_device<cl_ulong>(handle, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
          find_device_fault(handle)}};
}

// Of clGetPlatformIDs or clGetDeviceIDs, which call it an error to have none.
template <class Handle, class List, class... Keys>
std::vector<Handle> list_handles(List* list, Keys... keys) {
  constexpr cl_int platform_not_found = -1001;
  cl_uint count = 0;
  const cl_int status = list(keys..., 0, nullptr, &count);
  if (status == platform_not_found || status == CL_DEVICE_NOT_FOUND) return {};
  check(status, "listing devices");
  std::vector<Handle> handles(count);
  if (count > 0) check(list(keys..., count, handles.data(), nullptr), "listing devices");
  return handles;
}

struct LoadedDrivers {
  std::vector<std::pair<Device, cl_device_id>> devices;
  std::vector<std::string> faults;
};

void add_platform(cl_platform_id platform, LoadedDrivers& found) {
  std::string name = "a driver";
  try {
    name = query<std::string>(LAPLACE_CL(clGetPlatformInfo), platform, CL_PLATFORM_NAME);
    const auto handles =
        list_handles<cl_device_id>(LAPLACE_CL(clGetDeviceIDs), platform, CL_DEVICE_TYPE_ALL);
    if (handles.empty()) found.faults.push_back(name + " finds no device");
    for (cl_device_id handle : handles) found.devices.emplace_back(describe_device(handle), handle);
  } catch (const RunError& error) {
    found.faults.push_back(fmt::format("{}: {}", name, error.what()));
  }
}

const LoadedDrivers& load_drivers() {
  static const LoadedDrivers drivers = [] {
    LoadedDrivers found;
    try {
      for (cl_platform_id platform : list_handles<cl_platform_id>(LAPLACE_CL(clGetPlatformIDs)))
        add_platform(platform, found);
    } catch (const RunError& error) {
      found.faults.emplace_back(error.what());
    }
    std::ranges::stable_sort(found.devices, {}, [](const auto& entry) {
      return std::pair(!entry.first.traits.fault.empty(), !entry.first.traits.is_gpu);
    });
    return found;
  }();
  return drivers;
}

Survey survey_here() {
  Survey found{.faults = load_drivers().faults};
  for (const auto& [device, handle] : load_drivers().devices) {
    found.devices.push_back(device);
    found.devices.back().index = static_cast<int>(found.devices.size()) - 1;
  }
  if (found.devices.empty() && found.faults.empty())
    found.faults = {"no OpenCL driver is installed, or none would load (see /etc/OpenCL/vendors)"};
  return found;
}

Survey survey_in_child(double patience) {
  if (!why_no_loader().empty()) return {.faults = {why_no_loader()}};
  const ProcessResult child =
      run_process({.command = {laplace_program(), "child", "opencl-survey"}, .seconds = patience});
  if (child.end == ProcessResult::End::not_started) return survey_here();
  if (const std::size_t at = child.output.rfind(survey_mark); at != not_found)
    return nlohmann::json::parse(
        split(std::string_view(child.output).substr(at + survey_mark.size()), '\n')[0]);
  std::string end = fmt::format("ended the process with status {}", child.code);
  if (child.end == ProcessResult::End::signalled)
    end = fmt::format("crashed ({})", strsignal(child.code));
  if (child.end == ProcessResult::End::out_of_time)
    end = fmt::format("gave no answer in {} s", patience);
  return {
      .faults = {fmt::format(
          "an OpenCL driver {} when asked for its devices (they are listed in /etc/OpenCL/vendors)",
          end)},
      .has_broken_driver = true};
}

}  // namespace

std::string Survey::why_none() const {
  return fmt::format("{}", fmt::join(faults, "; "));
}

const Device* Survey::first_device() const {
  return !devices.empty() && devices[0].traits.fault.empty() ? devices.data() : nullptr;
}

const Device* Survey::first_gpu() const {
  return first_device() != nullptr && devices[0].traits.is_gpu ? devices.data() : nullptr;
}

const Survey& survey() {
  static const Survey found = survey_in_child(20);
  return found;
}

const Survey& quick_survey() {
  static const Survey found = survey_in_child(2);
  return found;
}

std::string list_devices_here() {
  return fmt::format(
      "\n{}{}\n", survey_mark,
      nlohmann::json(survey_here()).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

cl_device_id handle_of(const Device& device) {
  const auto& devices = load_drivers().devices;
  if (device.index >= std::ssize(devices)) throw RunError(device.id() + " is no longer there");
  return devices[device.index].second;
}

}  // namespace opencl
}  // namespace laplace
