#include "sim/heat/problem/walls.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/regions.hpp"

namespace laplace::heat {
namespace {

template <class Visit>
void along_wall(const Settings& settings, int wall, const Formula& formula, double time,
                const Visit& visit) {
  const Grid grid = settings.grid();
  const WallLaw law = settings.law(wall);
  Expression expression = settings.expression(formula);
  for (std::int64_t face = 0; face < grid.faces(wall / 2); ++face) {
    const Event at = law.event(grid, wall, grid.cell_at(wall, face), time);
    visit(expression(at), at);
  }
}

double largest_coefficient(const Settings& settings, int wall) {
  const Formula& formula = settings.walls.at(wall).coefficient;
  if (const auto* number = std::get_if<double>(&formula)) return *number;
  if (settings.term(formula).uses_time()) return INFINITY;
  double largest = 0;
  along_wall(settings, wall, formula, 0,
             [&](double value, const Event&) { largest = std::max(largest, value); });
  return largest;
}

// The wall's conductance over that between two cells of the same material.
double wall_weight(const Settings& settings, int wall, double conductivity, double coefficient) {
  const WallLaw law = settings.law(wall);
  // In units of the cell, which keeps a temperature wall's weight exact.
  return law.coupling(1, 1, coefficient * settings.axes[wall / 2].spacing() / conductivity);
}

double wall_weight(const Settings& settings, int wall) {
  return wall_weight(settings, wall, settings.conductivity, largest_coefficient(settings, wall));
}

double fastest_in_one_material(const Settings& settings, double neighbour_weight) {
  double rate = 0;
  for (int index = 0; index < settings.dimensions(); ++index) {
    const Axis& axis = settings.axes[index];
    const double low_wall = wall_weight(settings, 2 * index);
    const double high_wall = wall_weight(settings, 2 * index + 1);
    double most = low_wall + high_wall;
    if (axis.cells > 1) most = neighbour_weight + std::max(low_wall, high_wall);
    if (axis.cells > (settings.is_periodic(index) ? 1 : 2)) {
      most = std::max(most, 2 * neighbour_weight);
    }
    rate += most * settings.diffusivity() / (axis.spacing() * axis.spacing());
  }
  return rate;
}

// The largest over all cells of (neighbour_weight * ΣG + ΣW) / C, where C is a cell's heat
// capacity, G are its conductances to neighbours, and W those to walls.
double fastest_exchange(const Settings& settings, double neighbour_weight) {
  if (!settings.region_map) return fastest_in_one_material(settings, neighbour_weight);
  const std::vector<Material> materials = settings.materials();
  std::array<double, most_walls> coefficients{};
  for (int wall = 0; wall < 2 * settings.dimensions(); ++wall)
    coefficients.at(wall) = largest_coefficient(settings, wall);
  double fastest = 0;
  for (const Surroundings& cell : settings.region_map->surroundings) {
    const Material& own = materials[cell.own];
    double sum = 0;
    for (int wall = 0; wall < most_walls; ++wall) {
      const int other = cell.beyond.at(wall);
      if (other == Surroundings::nothing) continue;
      const double conductivity =
          other == Surroundings::wall
              ? own.conductivity *
                    wall_weight(settings, wall, own.conductivity, coefficients.at(wall))
              : neighbour_weight * in_series(own.conductivity, materials[other].conductivity);
      sum += conductivity / std::pow(settings.axes[wall / 2].spacing(), 2);
    }
    fastest = std::max(fastest, sum / own.capacity);
  }
  return fastest;
}

}  // namespace

void check_walls(const Settings& settings, double time) {
  for (int wall = 0; wall < 2 * settings.dimensions(); ++wall) {
    const auto require = [&](const Formula& formula, std::string_view key, double least,
                             std::string_view rule) {
      along_wall(settings, wall, formula, time, [&](double value, const Event& at) {
        if (std::isfinite(value) && value >= least) return;
        throw InputError(fmt::format(
            "heat.walls.{}{} is {} at {}{}: it must be {}", wall_names.at(wall), key, value,
            describe_place(at, settings.dimensions()),
            settings.term(formula).uses_time() ? fmt::format(", t = {:.6g}", time) : "", rule));
      });
    };
    require(settings.walls.at(wall).value, "", -HUGE_VAL, "finite");
    require(settings.walls.at(wall).coefficient, ".convection", 0, "finite, and 0 or more");
  }
}

GhostRule ghost_rule(const Settings& settings, int wall) {
  const double weight = wall_weight(settings, wall);
  const bool is_flux = settings.walls.at(wall).kind == WallKind::flux;
  const double factor =
      is_flux ? settings.axes[wall / 2].spacing() / settings.conductivity : weight;
  GhostRule rule{1 - weight};
  along_wall(settings, wall, settings.walls.at(wall).value, 0,
             [&](double value, const Event&) { rule.offsets.push_back(factor * value); });
  return rule;
}

double largest_wall_input(const Settings& settings) {
  double input = 0;
  for (int wall = 0; wall < 2 * settings.dimensions(); ++wall) {
    const auto [low, high] = std::ranges::minmax(ghost_rule(settings, wall).offsets);
    input += std::max(-low, high);
  }
  return input;
}

double stability_limit(const Settings& settings) {
  return 2 / fastest_exchange(settings, 2);
}

double safe_dt(const Settings& settings) {
  const double rate = fastest_exchange(settings, 1);
  const double spacing = std::ranges::min(settings.axes, {}, &Axis::spacing).spacing();
  return 0.9 * (rate > 0 ? 1 / rate : spacing * spacing / settings.diffusivity());
}

std::string describe_place(const Event& at, int dimensions) {
  std::string text;
  for (int axis = 0; axis < dimensions; ++axis) {
    text += fmt::format("{}{} = {:.6g}", axis > 0 ? ", " : "", "xyz"[axis], at.place.at(axis));
  }
  return text;
}

}  // namespace laplace::heat
