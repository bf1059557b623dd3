#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/core/expression.hpp"

namespace laplace::heat {

inline constexpr std::int64_t max_cells_per_axis = 100'000'000;

struct Axis {
  int cells = 1;
  double size = 1;
  double origin = 0;

  double spacing() const { return size / cells; }
  double centre(int cell) const { return origin + (cell + 0.5) * spacing(); }
  std::vector<double> centres() const {
    std::vector<double> all(cells);
    for (int cell = 0; cell < cells; ++cell) all[cell] = centre(cell);
    return all;
  }
};

enum class WallKind { flux, temperature, periodic };

struct Wall {
  WallKind kind = WallKind::flux;
  Formula value = 0.0;
};

// Where a wall's temperature holds: on the boundary, or half a cell outside it.
enum class WallPosition { face, ghost };

// Wall 2 * axis is at the low end of the axis, and the next one at its high end.
inline constexpr std::array<std::string_view, 4> wall_names{"left", "right", "bottom", "top"};

// A scene's [heat] table.
struct Settings {
  std::vector<Axis> axes;  // x, y
  double conductivity = 1;
  double density = 1;
  double specific_heat = 1;
  Formula initial = 0.0;
  std::filesystem::path initial_file;                  // if set, it stands in for `initial`
  std::optional<std::array<double, 2>> initial_range;  // of a picture, from black to white
  bool awaits_cells = false;  // the axes have one cell each until initial_file is read
  std::array<Wall, wall_names.size()> walls;
  WallPosition wall_position = WallPosition::face;
  Parameters parameters;

  int nx() const { return axes[0].cells; }
  int ny() const { return axes[1].cells; }
  std::int64_t cell_count() const { return std::int64_t{nx()} * ny(); }
  double diffusivity() const { return conductivity / (density * specific_heat); }
  bool is_periodic(std::size_t axis) const { return walls.at(2 * axis).kind == WallKind::periodic; }
};

}  // namespace laplace::heat
