#include "sim/run/own/launchers.hpp"

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/device/cpu/backend.hpp"
#include "sim/gravity/kernel_table.hpp"
#include "sim/heat/problem/settings.hpp"
#include "sim/run/own/backend_launchers.hpp"

namespace laplace {
namespace {

std::unique_ptr<gravity::PairSum> make_built_in_sum(Launch launch, int bodies) {
  const KernelFile& file = *launch.kernel.file;
  if (file.has(KernelFunction::forces) && file.has(KernelFunction::potential)) return nullptr;
  const gravity::Kernel& best =
      gravity::kernel_table().find(launch.device.is_cuda() ? "symmetric" : "cpu-simd");
  launch.kernel = static_cast<const KernelInfo&>(best);
  launch.block = best.default_block;
  return best.make(launch, bodies);
}

SquareCells cells_for_launch(const heat::Settings& settings, const Launch& launch) {
  const SquareCells cells = heat::square_cells_of(settings, launch.kernel.name);
  constexpr int most_blocks_in_y = 65535;
  if (divide_up(cells.ny, launch.block.y * launch.kernel.file->per_thread[1]) > most_blocks_in_y) {
    throw InputError(fmt::format("{} would need more than CUDA's 65,535 blocks in y for {} rows",
                                 launch.kernel.name, cells.ny));
  }
  return cells;
}

std::unique_ptr<gravity::PairSum> make_cpu_file_sum(const Launch& launch, int bodies,
                                                    std::unique_ptr<gravity::PairSum> built_in) {
  return std::make_unique<own::FileSum<CpuBackend>>(CpuBackend(launch), bodies,
                                                    std::move(built_in));
}

std::function<heat::LaunchMediumSweep> make_cpu_file_sweep(const SquareCells& cells,
                                                           const Launch& launch) {
  return [launcher = std::make_shared<own::FileSweep<CpuBackend>>(CpuBackend(launch), cells)](
             const heat::AnyMediumSweep& sweep, int steps, const Launch& /*launch*/) {
    return launcher->run(std::get<heat::MediumSweep<float>>(sweep), steps);
  };
}

}  // namespace

std::unique_ptr<gravity::PairSum> make_file_sum(const Launch& launch, int bodies) {
  const auto make =
      launch.device.is_cuda() ? LAPLACE_IF_CUDA(make_cuda_file_sum) : make_cpu_file_sum;
  return make(launch, bodies, make_built_in_sum(launch, bodies));
}

std::function<heat::LaunchMediumSweep> make_file_sweep(const heat::Settings& settings,
                                                       const Launch& launch) {
  const auto make =
      launch.device.is_cuda() ? LAPLACE_IF_CUDA(make_cuda_file_sweep) : make_cpu_file_sweep;
  return make(cells_for_launch(settings, launch), launch);
}

}  // namespace laplace
