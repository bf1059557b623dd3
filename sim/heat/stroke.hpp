#pragma once

namespace laplace::heat {

// A 1D grid is drawn, and painted on, as a bar this many times as wide as it is high.
inline constexpr double bar_aspect = 2;

// One movement of a round, soft brush. Places are shares of the grid's width and height, from its
// low corner, and the radius is a share of its height.
struct Stroke {
  double from_x = 0;
  double from_y = 0;
  double to_x = 0;
  double to_y = 0;
  double radius = 0;
  double temperature = 0;
};

}  // namespace laplace::heat
