#pragma once

#include <array>
#include <functional>
#include <vector>

namespace laplace::test {

// The finite-volume scheme written as flows between cells, in float64, with no code from the
// product and no ghost cells.
struct ReferencePlate {
  enum class Kind { flux, face_temperature, ghost_temperature, periodic };
  struct Wall {
    Kind kind;
    std::function<double(double along)> value;
  };

  int nx, ny;
  double dx, dy;
  double conductivity, capacity;
  std::array<Wall, 4> walls;  // left, right, bottom, top
  std::vector<double> temperature;

  void step(double dt);
};

}  // namespace laplace::test
