#include "tests/heat/reference.hpp"

namespace laplace::test {

void ReferencePlate::step(double dt) {
  const auto at = [&](int x, int y) { return temperature[(y + ny) % ny * nx + (x + nx) % nx]; };
  std::vector<double> next(temperature.size());
  for (int y = 0; y < ny; ++y) {
    for (int x = 0; x < nx; ++x) {
      // Watts per cubic metre into the cell through one of its faces.
      const auto heating = [&](int to_x, int to_y, const Wall& wall, double spacing, double along) {
        const double conductance = conductivity / (spacing * spacing);
        const bool is_inside = to_x >= 0 && to_x < nx && to_y >= 0 && to_y < ny;
        if (is_inside || wall.kind == Kind::periodic)
          return conductance * (at(to_x, to_y) - at(x, y));
        if (wall.kind == Kind::flux) return wall.value(along) / spacing;
        const double distance = wall.kind == Kind::face_temperature ? 0.5 : 1;
        return conductance / distance * (wall.value(along) - at(x, y));
      };
      const double total = heating(x - 1, y, walls[0], dx, (y + 0.5) * dy) +
                           heating(x + 1, y, walls[1], dx, (y + 0.5) * dy) +
                           heating(x, y - 1, walls[2], dy, (x + 0.5) * dx) +
                           heating(x, y + 1, walls[3], dy, (x + 0.5) * dx);
      next[y * nx + x] = at(x, y) + dt * total / capacity;
    }
  }
  temperature = next;
}

}  // namespace laplace::test
