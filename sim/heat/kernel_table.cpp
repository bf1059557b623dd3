#include "sim/heat/kernel_table.hpp"

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/registry.hpp"
#include "sim/heat/work_models.hpp"

namespace laplace::heat {

// Each is defined in the file of its name in kernels/, or in plain_launch.cu there.
LaunchSweep launch_strided, launch_direct, launch_tiled, launch_fused, launch_in_place,
    launch_resident, launch_cpu_scalar, launch_cpu_simd;
LaunchMediumSweep launch_direct_medium, launch_fused_medium, launch_cpu_medium;

namespace {

std::vector<Kernel> built_in_kernels() {
  return {
      with_opencl_twin(
          Kernel{{"strided",
                  "A warp runs down a column, so its reads do not coalesce. Slow on purpose.",
                  BlockShape::plane,
                  Block{32, 8},
                  {cost_of_columns, cells_along_columns}},
                 LAPLACE_IF_CUDA(launch_strided)}),
      with_opencl_twin(Kernel{{"direct",
                               "One thread a cell; a warp runs along a row, so its reads coalesce.",
                               BlockShape::plane,
                               Block{32, 8},
                               {cost_of_rows, cells_along_rows}},
                              LAPLACE_IF_CUDA(launch_direct),
                              Features::everything,
                              LAPLACE_IF_CUDA(launch_direct_medium)}),
      with_opencl_twin(Kernel{{"tiled",
                               "A block stages its cells and their halo in shared memory.",
                               BlockShape::plane,
                               Block{32, 8},
                               {cost_of_rows, cells_along_rows}},
                              LAPLACE_IF_CUDA(launch_tiled)}),
      with_opencl_twin(Kernel{{"fused",
                               "Up to twelve steps in registers for each trip to memory.",
                               BlockShape::warps,
                               Block{128},
                               {cost_of_strips, cells_in_strips, 12}},
                              LAPLACE_IF_CUDA(launch_fused),
                              Features::constant_medium,
                              LAPLACE_IF_CUDA(launch_fused_medium),
                              Grids::two,
                              60},
                       WorkModel{cost_of_rows, cells_by_device, 8}),
      Kernel{{.name = "cpu-scalar",
              .idea = "One core, one cell at a time.",
              .work_model = {cost_of_rows}},
             launch_cpu_scalar,
             Features::everything,
             launch_cpu_medium},
      Kernel{{.name = "cpu-simd",
              .idea = "Every core, in vectors, several steps while rows are in cache.",
              .work_model = {cost_of_rows, nullptr, 24},
              .threaded = true},
             launch_cpu_simd,
             Features::everything,
             launch_cpu_medium,
             Grids::two,
             24},
      Kernel{{.name = "in-place",
              .idea = "Wrong on purpose: it writes the grid that it reads, which is a data race.",
              .shape = BlockShape::plane,
              .default_block = {32, 8},
              .work_model = {cost_of_rows, cells_along_rows},
              .is_wrong = true},
             LAPLACE_IF_CUDA(launch_in_place),
             Features::uniform_2d,
             nullptr,
             Grids::one},
      Kernel{{"resident",
              "For small grids: a block keeps its tile in registers for many steps.",
              BlockShape::warps,
              Block{256},
              {cost_of_rows, cells_in_tiles, 16}},
             LAPLACE_IF_CUDA(launch_resident),
             Features::uniform_2d,
             nullptr,
             Grids::two,
             144},
  };
}

bool has_generated_passes(const Settings& settings) {
  return settings.has_only_a_moving_source() ||
         (settings.has_simple_formulas() && settings.dimensions() == 2);
}

// The bounds are in cells for each multiprocessor, and come from `laplace bench --sweep`.
GpuChoice choose_for_gpu(const Settings& settings, std::int64_t cells, Precision precision,
                         const Device& gpu) {
  if (gpu.is_opencl()) return {settings.is_uniform_2d() ? "fused" : "direct"};
  const std::int64_t share = cells / gpu.multiprocessors;
  if (has_generated_passes(settings))
    return {share < 6000 && !settings.beyond_linear.empty() ? "direct" : "fused"};
  if (!settings.beyond_constant_medium().empty()) return {"direct"};
  if (settings.dimensions() == 3) return {"fused", Block{share < 500'000 ? 128 : 256}};
  if (!settings.is_uniform_2d()) return {"fused"};
  const bool is_single = precision == Precision::float32;
  if (share < (is_single ? 90'000 : 64'000)) {
    // Four warps cover so few rows, and more would only wait for each other.
    return {"resident", Block{settings.ny() <= 32 ? 128 : 256}};
  }
  // A large block makes the passes shallower, which suits a grid that only just fills the GPU.
  if (is_single && share < 250'000) return {"fused", Block{512}};
  return {"fused", Block{is_single && share > 1'200'000 ? 128 : 256}};
}

// As Settings::beyond_uniform_2d, but any walls will do.
std::string beyond_square_cells(Settings settings) {
  settings.walls = {};
  if (std::string extra = settings.beyond_uniform_2d(); !extra.empty()) return extra;
  if (settings.awaits_cells) return {};
  const double dx = settings.axes[0].spacing();
  const double dy = settings.axes[1].spacing();
  if (std::abs(dx - dy) > 1e-9 * dx) return fmt::format("cells of {:g} by {:g}", dx, dy);
  const bool fits_int = (settings.nx() + 2LL) * (settings.ny() + 2LL) <= INT32_MAX;
  return fits_int ? "" : "more cells than an int can count";
}

}  // namespace

Registry<Kernel>& kernel_table() {
  static Registry<Kernel> registry("kernel", built_in_kernels());
  return registry;
}

Recommendation recommend_kernels(const Settings& settings, Precision precision, int ranks) {
  // A launch takes many steps of a uniform 2D grid, and a solve makes some hundred in each
  // iteration.
  std::int64_t small = settings.is_uniform_2d() ? 512 : 4096;
  if (settings.method != Method::forward_euler || !settings.beyond_linear.empty()) small = 32768;
  // One thread solves along a line.
  if (settings.method != Method::forward_euler && !settings.beyond_linear.empty() &&
      settings.dimensions() == 1)
    small = INT64_MAX;
  const std::int64_t cells = settings.cell_count() / ranks;
  return {
      .cpu_kernel = "cpu-simd",
      .for_gpu = [&settings, cells, precision](
                     const Device& gpu) { return choose_for_gpu(settings, cells, precision, gpu); },
      .too_small_for_a_gpu = cells <= small};
}

std::string why_unsuited(std::string_view kernel, const Settings& settings) {
  const Features features = kernel_table().find(kernel).features;
  if (features == Features::everything ||
      (features == Features::constant_medium && has_generated_passes(settings)))
    return {};
  if (features == Features::square_cells) {
    const std::string extra = beyond_square_cells(settings);
    if (extra.empty()) return {};
    return "it steps only a 2D grid of square cells, of one material and with no source, and this "
           "scene has " +
           extra;
  }
  const bool needs_uniform_2d = features == Features::uniform_2d;
  const std::string extra =
      needs_uniform_2d ? settings.beyond_uniform_2d() : settings.beyond_constant_medium();
  if (extra.empty()) return {};
  return fmt::format("it steps only {}, and this scene has {}",
                     needs_uniform_2d ? "a 2D grid of one material with constant walls"
                                      : "a 2D or 3D grid with nothing that varies in time",
                     extra);
}

}  // namespace laplace::heat
