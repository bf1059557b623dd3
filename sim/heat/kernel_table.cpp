#include "sim/heat/kernel_table.hpp"

#include <array>

#include "sim/core/build.hpp"
#include "sim/heat/anatomy.hpp"

namespace laplace::heat {

// Each is defined in the file of its name in kernels/.
LaunchSweep launch_strided, launch_direct, launch_tiled, launch_fused, launch_in_place,
    launch_cpu_scalar, launch_cpu_simd;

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
           LAPLACE_IF_CUDA(launch_direct)},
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
           launch_cpu_scalar},
    Kernel{{.name = "cpu-simd",
            .lesson = "Every core, in vectors, several steps while rows are in cache.",
            .anatomy = {cost_of_rows, nullptr, 8},
            .threaded = true},
           launch_cpu_simd},
    Kernel{{.name = "in-place",
            .lesson = "Wrong on purpose: it writes the grid that it reads, which is a data race.",
            .shape = BlockShape::plane,
            .default_block = {32, 8},
            .anatomy = {cost_of_rows, cells_along_rows},
            .is_wrong = true},
           LAPLACE_IF_CUDA(launch_in_place),
           Grids::one},
};

}  // namespace

std::span<const Kernel> kernel_table() {
  return table;
}

Recommendation recommend_kernels(std::int64_t cells) {
  return {.cpu_kernel = "cpu-simd", .cuda_kernel = "fused", .too_small_for_a_card = cells <= 4096};
}

}  // namespace laplace::heat
