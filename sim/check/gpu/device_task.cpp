#include <algorithm>

#include <fmt/format.h>

#include "sim/check/gpu/gpu_task.hpp"
#include "sim/check/opencl/opencl_runner.hpp"
#include "sim/check/runners.hpp"

namespace laplace::check {

double median_of_calls(const std::function<double()>& timed_call) {
  constexpr std::size_t most_calls = 31;
  std::vector<double> seconds;
  for (double spent = timed_call(); seconds.empty() || (spent < 0.2 && seconds.size() < most_calls);
       spent += seconds.back())
    seconds.push_back(timed_call());
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

Finding finding_of_stray_write(const Case& call, const Parameter& array, bool past_end,
                               std::string_view where) {
  return {"out-of-bounds", 0,
          fmt::format("{}, with {}, the kernel wrote {} of `{}`.", where, call.title,
                      past_end ? "past the end" : "before the start", array.name),
          "The last block has more threads than there is work for."};
}

Outcome run_on_device(const Solution& solution, const Signature& signature,
                      std::span<const Case> cases, const Limits& limits, const Device& device,
                      bool time_last) {
  return (device.is_opencl() ? run_on_opencl : run_on_gpu)(solution, signature, cases, limits,
                                                           device, time_last);
}

}  // namespace laplace::check
