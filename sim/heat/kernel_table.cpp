#include "sim/heat/kernel_table.hpp"

#include <array>

#include "sim/core/build.hpp"

namespace laplace::heat {

// Each is defined in the file of its name in kernels/.
LaunchSweep launch_strided, launch_direct, launch_tiled, launch_fused, launch_cpu_scalar,
    launch_cpu_simd;

namespace {

constexpr std::array table{
    Kernel{{"strided", "A warp runs down a column, so its reads do not coalesce. Slow on purpose.",
            BlockShape::plane, Block{32, 8}},
           LAPLACE_IF_CUDA(launch_strided)},
    Kernel{{"direct", "One thread a cell; a warp runs along a row, so its reads coalesce.",
            BlockShape::plane, Block{32, 8}},
           LAPLACE_IF_CUDA(launch_direct)},
    Kernel{{"tiled", "A block stages its cells and their halo in shared memory.", BlockShape::plane,
            Block{32, 8}},
           LAPLACE_IF_CUDA(launch_tiled)},
    Kernel{{"fused", "Up to twelve steps in registers for each trip to memory.", BlockShape::warps,
            Block{128}},
           LAPLACE_IF_CUDA(launch_fused)},
    Kernel{{"cpu-scalar", "One core, one cell at a time."}, launch_cpu_scalar},
    Kernel{{.name = "cpu-simd",
            .lesson = "Every core, in vectors, several steps while rows are in cache.",
            .threaded = true},
           launch_cpu_simd},
};

}  // namespace

std::span<const Kernel> kernel_table() {
  return table;
}

Recommendation recommend_kernels(std::int64_t cells) {
  return {.cpu_kernel = "cpu-simd", .cuda_kernel = "fused", .too_small_for_a_card = cells <= 4096};
}

}  // namespace laplace::heat
