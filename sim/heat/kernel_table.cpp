#include "sim/heat/kernel_table.hpp"

#include <array>

#include "sim/core/build.hpp"
#include "sim/core/table.hpp"
#include "sim/heat/anatomy.hpp"

namespace laplace::heat {

// Each is defined in the file of its name in kernels/.
LaunchSweep launch_strided, launch_direct, launch_tiled, launch_fused, launch_in_place,
    launch_cpu_scalar, launch_cpu_simd;
LaunchMediumSweep launch_direct_medium, launch_cpu_medium;

namespace {

constexpr std::array table{
    Kernel{{"strided",
            "A warp runs down a column, so its reads do not coalesce. Slow on purpose.",
            BlockShape::plane,
            Block{32, 8},
            {cost_of_columns, cells_along_columns}},
           LAPLACE_IF_CUDA(launch_strided)},
    Kernel{{"direct",
            "One thread a cell; a warp runs along a row, so its reads coalesce.",
            BlockShape::plane,
            Block{32, 8},
            {cost_of_rows, cells_along_rows}},
           LAPLACE_IF_CUDA(launch_direct),
           true,
           LAPLACE_IF_CUDA(launch_direct_medium)},
    Kernel{{"tiled",
            "A block stages its cells and their halo in shared memory.",
            BlockShape::plane,
            Block{32, 8},
            {cost_of_rows, cells_along_rows}},
           LAPLACE_IF_CUDA(launch_tiled)},
    Kernel{{"fused",
            "Up to twelve steps in registers for each trip to memory.",
            BlockShape::warps,
            Block{128},
            {cost_of_strips, cells_in_strips, 12}},
           LAPLACE_IF_CUDA(launch_fused)},
    Kernel{{.name = "cpu-scalar",
            .lesson = "One core, one cell at a time.",
            .anatomy = {cost_of_rows}},
           launch_cpu_scalar,
           true,
           launch_cpu_medium},
    Kernel{{.name = "cpu-simd",
            .lesson = "Every core, in vectors, several steps while rows are in cache.",
            .anatomy = {cost_of_rows, nullptr, 8},
            .threaded = true},
           launch_cpu_simd,
           true,
           launch_cpu_medium},
    Kernel{{.name = "in-place",
            .lesson = "Wrong on purpose: it writes the grid that it reads, which is a data race.",
            .shape = BlockShape::plane,
            .default_block = {32, 8},
            .anatomy = {cost_of_rows, cells_along_rows},
            .is_wrong = true},
           LAPLACE_IF_CUDA(launch_in_place),
           false,
           nullptr,
           Grids::one},
};

}  // namespace

std::span<const Kernel> kernel_table() {
  return table;
}

Recommendation recommend_kernels(const Settings& settings) {
  // A solve makes some hundred launches in each iteration, whatever the size.
  const std::int64_t small = settings.method == Method::forward_euler ? 4096 : 32768;
  return {.cpu_kernel = "cpu-simd",
          .cuda_kernel = settings.beyond_a_plate().empty() ? "fused" : "direct",
          .too_small_for_a_card = settings.cell_count() <= small};
}

std::string why_unsuited(std::string_view kernel, const Settings& settings) {
  if (find_row(kernel_table(), "kernel", kernel).takes_any_medium) return {};
  const std::string extra = settings.beyond_a_plate();
  return extra.empty()
             ? extra
             : "it steps only a 2D plate of one material with constant walls, and this scene has " +
                   extra;
}

}  // namespace laplace::heat
