// What a user's kernel file needs of a scene.
#pragma once

#include <string_view>

namespace laplace::heat {

struct Settings;

struct SquareCells {
  int nx = 0;
  int ny = 0;
  float diffusivity = 0;
  float spacing = 0;
  double coupling = 0;  // between two cells, in W/m³K
  bool has_constant_walls = true;
};

// Throws InputError, which names the kernel.
SquareCells square_cells_of(const Settings& settings, std::string_view kernel);

}  // namespace laplace::heat
