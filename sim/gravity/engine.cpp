#include "sim/gravity/engine.hpp"

#include "sim/core/build.hpp"
#include "sim/core/registry.hpp"
#include "sim/device/cpu/backend.hpp"
#include "sim/gravity/backend_array_sum.hpp"
#include "sim/gravity/divided/divided_engine.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/gravity/opencl/opencl_engine.hpp"

namespace laplace::gravity {
namespace {

EngineSetup set_up_engine(Law law, const Placement& placement, const Pacing& pacing) {
  const Kernel& kernel = kernel_table().find(placement.kernel.name);
  const std::string_view on_cpu =
      kernel.is_tree || kernel.file != nullptr ? "cpu-simd" : kernel.name;
  const Kernel& one_sided = kernel_table().find(placement.device.is_cuda() ? "tiled" : on_cpu);
  return {law, placement, pacing, kernel.make, one_sided.make};
}

// By way of the host.
ArraySums sum_on_opencl(const ArrayBodies& arrays, Law law, Want want, const Placement& placement,
                        const Pacing& pacing) {
  const CpuBackend host({.device = cpu_device(), .threads = placement.threads});
  Bodies bodies;
  bodies.mass = load_array<double>(host, arrays.masses);
  bodies.position = load_array<Vec3>(host, arrays.positions);
  bodies.velocity.resize(bodies.size());
  const CountBody count{bodies.size(), bodies.position.data(), bodies.mass.data()};
  for (int i = 0; i < bodies.size(); ++i) {
    if (count(0, i).impossible > 0) return {};
  }
  const auto engine = make_opencl_engine(bodies, law, placement, pacing);
  ArraySums sums{.are_finite = true,
                 .kernel_seconds = engine->timed([&] { engine->evaluate(want); })};
  std::vector<double> potentials;
  std::vector<Vec3> accelerations;
  for (const auto& [acceleration, potential] : engine->influences()) {
    sums.are_finite = sums.are_finite && is_finite(acceleration) && std::isfinite(potential);
    // Adding 0 turns -0 into 0.
    if (want != Want::acceleration) potentials.push_back(potential + 0);
    if (want != Want::potential) accelerations.push_back(acceleration + Vec3{});
  }
  sums.potentials = move_array(host, std::move(potentials), arrays.positions.place);
  sums.accelerations = move_array(host, std::move(accelerations), arrays.positions.place);
  return sums;
}

}  // namespace

std::int64_t Engine::take_block_step(const StepRequest& /*step*/, double /*angle*/,
                                     int /*levels*/) {
  throw std::logic_error("place_scene() refuses block steps for this engine");
}

std::unique_ptr<Engine> make_engine(const Bodies& bodies, Law law, const Placement& placement,
                                    const Pacing& pacing) {
  if (placement.device.is_opencl()) return make_opencl_engine(bodies, law, placement, pacing);
  const auto make =
      placement.device.is_cuda() ? LAPLACE_IF_CUDA(make_cuda_engine) : make_engine_on<CpuBackend>;
  return make(bodies, set_up_engine(law, placement, pacing));
}

ArraySums sum_over_arrays(const ArrayBodies& bodies, Law law, Want want, const Placement& placement,
                          const Pacing& pacing) {
  if (placement.device.is_opencl()) return sum_on_opencl(bodies, law, want, placement, pacing);
  const auto sum =
      placement.device.is_cuda() ? LAPLACE_IF_CUDA(sum_on_gpu) : sum_on_backend<CpuBackend>;
  return sum(bodies, want, set_up_engine(law, placement, pacing));
}

}  // namespace laplace::gravity
