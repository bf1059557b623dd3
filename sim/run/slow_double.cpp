#include <mutex>
#include <set>

#include <fmt/format.h>

#include "sim/core/messages.hpp"
#include "sim/device/device.hpp"
#include "sim/run/planning.hpp"

namespace laplace {
namespace {

// The others wait for memory, where any GPU is the faster.
bool is_bound_by_arithmetic(const Scene& scene) {
  return scene.gravity() != nullptr ||
         (scene.has_stability_limit() && scene.heat()->is_uniform_2d());
}

// The GPU that `auto` would take, if the CPU is faster. Ranks might not all decide alike.
const Device* gpu_to_pass_over(const Scene& scene, const Recommendation& recommended,
                               const Ranks& ranks) {
  const Compute& compute = scene.compute;
  if (compute.device || compute.kernel || compute.precision == Precision::float32 ||
      recommended.too_small_for_a_gpu || ranks.are_several() || !is_bound_by_arithmetic(scene) ||
      survey_cuda().gpus.empty()) {
    return nullptr;
  }
  const Device& gpu = survey_cuda().gpus.front();
  const int threads = compute.threads > 0 ? compute.threads : default_thread_count();
  // One that is too old would fail in single precision too, which place() says.
  return why_too_old(gpu).empty() && cpu_outruns_in_double(gpu, threads) ? &gpu : nullptr;
}

// A scene is placed anew at every change in the window, and for every row of a benchmark.
void note_slow_double(const Scene& scene, const Device& gpu, bool is_passed_over) {
  const bool allows_single =
      scene.gravity() != nullptr
          ? !scene.is_adaptive() && !scene.ensemble && !scene.gravity()->integrator->needs_double
          : scene.has_stability_limit();
  const std::string text =
      fmt::format("{} does arithmetic {} times as fast in single precision as in double{}{}",
                  gpu.name, single_to_double_ratio(gpu),
                  is_passed_over ? ", so this runs on the CPU (--device cuda overrides that)" : "",
                  allows_single ? ". If 7 digits are enough, pass --precision single" : "");
  static std::mutex mutex;
  static std::set<std::string> noted;
  const std::lock_guard guard(mutex);
  if (noted.insert(text).second) note(text);
}

}  // namespace

Placement place_minding_slow_double(const Scene& scene, const Recommendation& recommended,
                                    const Ranks& ranks) {
  Compute compute = scene.compute;
  if (const Device* gpu = gpu_to_pass_over(scene, recommended, ranks)) {
    note_slow_double(scene, *gpu, true);
    compute.device = DeviceRequest{Processor::cpu};
  }
  Placement placement = place(compute, kernels_for(scene), recommended, ranks);
  if (placement.device.is_cuda() &&
      arithmetic_slowdown(placement.device, placement.precision) > 1) {
    note_slow_double(scene, placement.device, false);
  }
  return placement;
}

}  // namespace laplace
