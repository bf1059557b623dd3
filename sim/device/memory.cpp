#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include <fmt/format.h>
#include <sys/resource.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/device/device.hpp"

namespace laplace {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

double memory_available() {
  std::ifstream info("/proc/meminfo");
  double kibibytes = 0;
  for (std::string word; info >> word;) {
    if (word == "MemAvailable:" && info >> kibibytes) return 1024 * kibibytes;
  }
  return unlimited;
}

// Schedulers and containers set the limit on the process's group or on one above it.
double cgroup_limit() {
  double lowest = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::/");
    if (!is_version_2 && line.find(":memory:/") == std::string::npos) continue;
    const std::filesystem::path top = is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    const char* name = is_version_2 ? "memory.max" : "memory.limit_in_bytes";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);;
         group = group.parent_path()) {
      double limit = 0;
      if (std::ifstream(top / group / name) >> limit) lowest = std::min(lowest, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return lowest;
}

double address_space_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return unlimited;
  return static_cast<double>(limit.rlim_cur);
}

}  // namespace

void require_memory(const Device& device, double bytes, std::string_view what, int processes) {
  // Asking takes longer than so small a problem does.
  if (bytes < 1e6) return;
  auto available =
      static_cast<double>(device.is_cuda() ? free_memory_on(device) : device.memory_bytes);
  if (device.is_cpu())
    available =
        std::min(std::min(memory_available(), cgroup_limit()) / processes, address_space_limit());
  if (bytes <= available) return;
  throw InputError(
      fmt::format("{} would need {} of memory, and {} has {} free{}: use a smaller size", what,
                  format_bytes(bytes), device.is_cpu() ? "this machine" : device.name,
                  format_bytes(available), processes > 1 ? " for each rank" : ""));
}

}  // namespace laplace
