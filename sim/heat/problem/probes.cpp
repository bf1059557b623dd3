#include "sim/heat/problem/probes.hpp"

#include <bit>

#include "sim/heat/problem/regions.hpp"

namespace laplace::heat {
namespace {

// Sets of axes are bit masks. Corner m of a stencil is its cell moved along the axes in m.
constexpr unsigned corners = 8;

bool has(unsigned mask, int axis) {
  return (mask >> static_cast<unsigned>(axis) & 1U) != 0;
}

struct Stencil {
  std::array<Cell, corners> cells{};
  std::array<double, corners> temperatures{};
  std::array<int, corners> regions{};
  std::array<int, 3> side{};         // the wall that the point is towards, from the cell's centre
  std::array<double, 3> distance{};  // towards it, in half cells
  unsigned walled = 0;               // the axes along which a wall is there, and no cell
};

Stencil locate(const Grid& grid, const Probe& probe) {
  Stencil stencil;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const int count = grid.cells[axis];
    const double at =
        std::clamp<double>((probe.at[axis] - grid.origin[axis]) / grid.spacing[axis], 0, count);
    const int own = std::min(static_cast<int>(at), count - 1);
    const bool is_high = at > own + 0.5;
    int next = own + (is_high ? 1 : -1);
    if (next < 0 || next == count) {
      next = grid.wraps[axis] ? count - 1 - own : own;
      if (!grid.wraps[axis]) stencil.walled |= 1U << static_cast<unsigned>(axis);
    }
    stencil.side[axis] = 2 * axis + (is_high ? 1 : 0);
    stencil.distance[axis] = std::abs(2 * (at - own) - 1);
    for (unsigned corner = 0; corner < corners; ++corner)
      stencil.cells[corner][axis] = has(corner, axis) ? next : own;
  }
  return stencil;
}

class Interpolator {
 public:
  Interpolator(const Settings& settings, const Stepper& stepper, double time)
      : settings_(settings),
        stepper_(stepper),
        grid_(settings.grid()),
        materials_(settings.materials()),
        time_(time) {
    for (const Wall& wall : settings.walls) {
      values_.push_back(settings.expression(wall.value));
      coefficients_.push_back(settings.expression(wall.coefficient));
    }
  }

  double at(const Probe& probe, const Stencil& stencil) {
    // Near a corner, the wall that the probe is on has the only say.
    unsigned touched = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (stencil.distance[axis] > 1 - 1e-9) touched |= 1U << static_cast<unsigned>(axis);
    }
    if (const auto held = held_temperature(probe, stencil, touched & stencil.walled)) return *held;
    double sum = 0;
    for (unsigned node = 0; node < corners; ++node) {
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis)
        weight *= has(node, axis) ? stencil.distance[axis] : 1 - stencil.distance[axis];
      if (weight == 0) continue;
      const auto held = held_temperature(probe, stencil, node & stencil.walled);
      sum += weight * (held ? *held : at_node(stencil, node));
    }
    return sum;
  }

 private:
  // What the walls along these axes say for the probe's foot on them, if any holds a temperature.
  std::optional<double> held_temperature(const Probe& probe, const Stencil& stencil,
                                         unsigned axes) {
    double sum = 0;
    int count = 0;
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      const int wall = stencil.side[axis];
      const WallLaw law = settings_.law(wall);
      if (!has(axes, axis) || law.kind != WallKind::temperature || law.holds_at_ghost) continue;
      Event foot{probe.at, time_};
      foot.place[axis] = law.event(grid_, wall, stencil.cells[0], time_).place[axis];
      sum += values_[wall](foot);
      ++count;
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
  }

  double at_node(const Stencil& stencil, unsigned node) {
    // An axis along which the node is on a border between materials, if any.
    int across = 0;
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      if (has(node, axis) &&
          stencil.regions[1U << static_cast<unsigned>(axis)] != stencil.regions[0])
        across = axis;
    }
    double sum = 0;
    double weights = 0;
    for (unsigned corner = 0; corner < corners; ++corner) {
      if ((corner & ~(node & ~stencil.walled)) != 0) continue;
      const Cell& cell = stencil.cells[corner];
      const double conductivity = stepper_.conductivity_at(across, cell)
                                      .value_or(materials_[stencil.regions[corner]].conductivity);
      double temperature = stencil.temperatures[corner];
      for (int axis = 0; axis < grid_.dimensions; ++axis) {
        if (has(node & stencil.walled, axis))
          temperature +=
              rise_to_wall(stencil.side[axis], cell, conductivity, stencil.temperatures[corner]);
      }
      sum += conductivity * temperature;
      weights += conductivity;
    }
    return sum / weights;
  }

  double rise_to_wall(int wall, const Cell& cell, double conductivity, double temperature) {
    if (const auto surface = stepper_.surface_temperature(wall, cell))
      return *surface - temperature;
    const WallLaw law = settings_.law(wall);
    const Event face = law.event(grid_, wall, cell, time_);
    const double spacing = grid_.spacing[wall / 2];
    const double value = values_[wall](face);
    const double flux = law.kind == WallKind::flux
                            ? value
                            : law.coupling(conductivity, spacing, coefficients_[wall](face)) *
                                  (value - temperature);
    return flux * spacing / (2 * conductivity);
  }

  const Settings& settings_;
  const Stepper& stepper_;
  Grid grid_;
  std::vector<Material> materials_;
  double time_;
  std::vector<Expression> values_;
  std::vector<Expression> coefficients_;
};

}  // namespace

std::vector<double> read_probes(const Settings& settings, Stepper& stepper, double time,
                                const Ranks& ranks) {
  if (settings.probes.empty()) return {};
  if (auto own = stepper.probes()) return std::move(*own);
  std::vector<Stencil> stencils;
  std::vector<Cell> cells;
  for (const Probe& probe : settings.probes) {
    const Stencil& stencil = stencils.emplace_back(locate(settings.grid(), probe));
    cells.insert(cells.end(), stencil.cells.begin(), stencil.cells.end());
  }
  const std::vector<double> temperatures = stepper.values_at(cells);
  const std::vector<int> regions = regions_at(settings, cells, ranks);
  Interpolator interpolator(settings, stepper, time);
  std::vector<double> readings;
  for (std::size_t k = 0; k < stencils.size(); ++k) {
    std::copy_n(&temperatures[corners * k], corners, stencils[k].temperatures.begin());
    std::copy_n(&regions[corners * k], corners, stencils[k].regions.begin());
    readings.push_back(interpolator.at(settings.probes[k], stencils[k]));
  }
  return readings;
}

}  // namespace laplace::heat
