// The heat problem of the benchmark: white noise on cells of size 1, between walls at a fixed
// temperature.
#pragma once

#include <array>
#include <cstdint>

#include "sim/scene/scene.hpp"

namespace laplace {

enum class Filling { uniform, three_materials, heated_materials };

inline constexpr double bench_wall_temperature = 1;
// For heated_materials: the walls convect, and the source grows from 0 to this along x.
inline constexpr double bench_convection = 0.5;
inline constexpr double bench_source = 0.25;

// The first diffuses fastest, so a step that is stable for it alone is stable for all three.
inline constexpr std::array<heat::Material, 3> bench_materials{{{1, 1}, {0.1, 0.6}, {0.5, 2.5}}};

// Bricks of 7×5×3 cells, so that every warp meets borders, and at every lane in turn.
constexpr int material_at(const Cell& cell) {
  return (cell[0] / 7 + cell[1] / 5 + cell[2] / 3) % 3;
}

// Between 0 and 1, and exact in a float. On a smooth field this fine, floats would hardly change,
// and a kernel that did nothing would pass the check.
constexpr double noise_at(int x, std::int64_t row) {
  std::uint64_t bits = (static_cast<std::uint64_t>(row) << 32U | static_cast<std::uint64_t>(x)) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29U)) * 0x9E3779B97F4A7C15ULL;
  return static_cast<double>(bits >> 40U) * 0x1p-24;
}

inline bool is_heated(const heat::Settings& posed) {
  return posed.walls[0].kind == heat::WallKind::convection;
}

// Gives a 2D or 3D scene its cell size, walls, materials and dt. Nothing is made cell by cell.
void pose_heat_problem(Scene& scene, Filling filling);

}  // namespace laplace
