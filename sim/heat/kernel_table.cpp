#include "sim/heat/kernel_table.hpp"

#include <array>

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/table.hpp"
#include "sim/heat/anatomy.hpp"

namespace laplace::heat {

// Each is defined in the file of its name in kernels/.
LaunchSweep launch_strided, launch_direct, launch_tiled, launch_fused, launch_in_place,
    launch_resident, launch_cpu_scalar, launch_cpu_simd;
LaunchMediumSweep launch_direct_medium, launch_fused_medium, launch_cpu_medium;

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
           Reach::everything,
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
           LAPLACE_IF_CUDA(launch_fused),
           Reach::constant_medium,
           LAPLACE_IF_CUDA(launch_fused_medium),
           Grids::two,
           60},
    Kernel{
        {.name = "cpu-scalar", .idea = "One core, one cell at a time.", .anatomy = {cost_of_rows}},
        launch_cpu_scalar,
        Reach::everything,
        launch_cpu_medium},
    Kernel{{.name = "cpu-simd",
            .idea = "Every core, in vectors, several steps while rows are in cache.",
            .anatomy = {cost_of_rows, nullptr, 24},
            .threaded = true},
           launch_cpu_simd,
           Reach::everything,
           launch_cpu_medium,
           Grids::two,
           24},
    Kernel{{.name = "in-place",
            .idea = "Wrong on purpose: it writes the grid that it reads, which is a data race.",
            .shape = BlockShape::plane,
            .default_block = {32, 8},
            .anatomy = {cost_of_rows, cells_along_rows},
            .is_wrong = true},
           LAPLACE_IF_CUDA(launch_in_place),
           Reach::plate,
           nullptr,
           Grids::one},
    Kernel{{"resident",
            "For small grids: a block keeps its tile in registers for many steps.",
            BlockShape::warps,
            Block{256},
            {cost_of_rows, cells_in_tiles, 16}},
           LAPLACE_IF_CUDA(launch_resident),
           Reach::plate,
           nullptr,
           Grids::two,
           144},
};

// The bounds are in cells for each multiprocessor, and come from `laplace bench --sweep`.
CardChoice choose_for_card(const Settings& settings, std::int64_t cells, Precision precision,
                           const Device& card) {
  if (!settings.beyond_a_constant_medium().empty()) return {"direct"};
  const std::int64_t share = cells / card.multiprocessors;
  if (settings.dimensions() == 3) return {"fused", Block{share < 500'000 ? 128 : 256}};
  if (!settings.is_plate()) return {"fused"};
  const bool is_single = precision == Precision::float32;
  if (share < (is_single ? 90'000 : 64'000)) {
    // Four warps cover so few rows, and more would only wait for each other.
    return {"resident", Block{settings.ny() <= 32 ? 128 : 256}};
  }
  // A large block makes the passes shallower, which suits a grid that only just fills the card.
  if (is_single && share < 250'000) return {"fused", Block{512}};
  return {"fused", Block{is_single && share > 1'200'000 ? 128 : 256}};
}

}  // namespace

std::span<const Kernel> kernel_table() {
  return table;
}

Recommendation recommend_kernels(const Settings& settings, Precision precision, int ranks) {
  // A launch takes many steps of a plate, and a solve makes some hundred in each iteration.
  std::int64_t small = settings.is_plate() ? 512 : 4096;
  if (settings.method != Method::forward_euler) small = 32768;
  const std::int64_t cells = settings.cell_count() / ranks;
  return {.cpu_kernel = "cpu-simd",
          .for_card =
              [&settings, cells, precision](const Device& card) {
                return choose_for_card(settings, cells, precision, card);
              },
          .too_small_for_a_card = cells <= small};
}

std::string why_unsuited(std::string_view kernel, const Settings& settings) {
  const Reach reach = find_row(kernel_table(), "kernel", kernel).reach;
  if (reach == Reach::everything) return {};
  const bool is_for_plates = reach == Reach::plate;
  const std::string extra =
      is_for_plates ? settings.beyond_a_plate() : settings.beyond_a_constant_medium();
  if (extra.empty()) return {};
  return fmt::format("it steps only {}, and this scene has {}",
                     is_for_plates ? "a 2D plate of one material with constant walls"
                                   : "a 2D grid or a uniform box, with nothing that varies in time",
                     extra);
}

}  // namespace laplace::heat
