#include "sim/bench/ceilings.hpp"

#include <algorithm>

#include "sim/core/registry.hpp"
#include "sim/lab/experiment.hpp"

namespace laplace {
namespace {

bool uses_one_thread(const Placement& placement) {
  return placement.device.is_cpu() && !placement.kernel.threaded;
}

std::string device_id(const DeviceCeilings& measured) {
  return measured.device.id();
}

// A quick experiment is repeated, since an idle GPU takes a while to raise its clock.
double best_rate(const std::string& name, const lab::Setup& setup) {
  constexpr double enough_seconds = 0.01;
  const lab::Experiment& experiment = find_row(
      lab::experiments(), "experiment", std::string(name_of(setup.device.processor)) + "-" + name);
  double best = 0;
  for (double spent = 0; spent < enough_seconds;) {
    const lab::Finding found = experiment.run(setup);
    best = std::max(best, found.work / found.seconds);
    spent += found.seconds;
  }
  return best;
}

Ceilings measure(const lab::Setup& setup) {
  constexpr double flops_per_fma = 2;
  Ceilings found{
      best_rate("copy", setup), best_rate("fma-single", setup) / flops_per_fma,
      setup.device.traits.has_double ? best_rate("fma-double", setup) / flops_per_fma : 0};
  if (!setup.device.is_cpu()) found.rsqrt = best_rate("rsqrt", setup);
  return found;
}

}  // namespace

std::vector<DeviceCeilings> measure_ceilings(const std::vector<Placement>& placements) {
  std::vector<DeviceCeilings> devices;
  for (const Placement& placement : placements) {
    auto known = std::ranges::find(devices, placement.device.id(), device_id);
    if (known == devices.end()) {
      known = devices.insert(known, {placement.device, placement.threads,
                                     measure({placement.device, placement.threads})});
    }
    if (uses_one_thread(placement) && !known->one_thread) {
      known->one_thread = known->threads == 1 ? known->whole : measure({placement.device, 1});
    }
  }
  return devices;
}

Ceilings ceilings_for(const std::vector<DeviceCeilings>& devices, const Placement& placement) {
  const DeviceCeilings& found = *std::ranges::find(devices, placement.device.id(), device_id);
  return uses_one_thread(placement) ? found.one_thread.value_or(found.whole) : found.whole;
}

}  // namespace laplace
