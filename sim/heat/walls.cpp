#include "sim/heat/walls.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace laplace::heat {
namespace {

double ghost_gain(const Settings& settings, std::size_t wall) {
  if (settings.walls.at(wall).kind != WallKind::temperature) return 1;
  return settings.wall_position == WallPosition::face ? -1 : 0;
}

// The largest over all cells of (neighbour_weight * ΣG + ΣW) / C, where C is a cell's heat
// capacity, G are its conductances to neighbours, and W those to walls.
double fastest_exchange(const Settings& settings, double neighbour_weight) {
  double rate = 0;
  for (std::size_t index = 0; index < settings.axes.size(); ++index) {
    const Axis& axis = settings.axes[index];
    const double low_wall = 1 - ghost_gain(settings, 2 * index);
    const double high_wall = 1 - ghost_gain(settings, 2 * index + 1);
    double most = low_wall + high_wall;
    if (axis.cells > 1) most = neighbour_weight + std::max(low_wall, high_wall);
    if (axis.cells > (settings.is_periodic(index) ? 1 : 2)) {
      most = std::max(most, 2 * neighbour_weight);
    }
    rate += most * settings.diffusivity() / (axis.spacing() * axis.spacing());
  }
  return rate;
}

}  // namespace

GhostRule ghost_rule(const Settings& settings, std::size_t wall) {
  const bool is_upright = wall < 2;
  const Axis& across = settings.axes[is_upright ? 0 : 1];
  const Axis& along = settings.axes[is_upright ? 1 : 0];
  GhostRule rule{ghost_gain(settings, wall), std::vector<double>(along.cells)};

  const bool is_flux = settings.walls.at(wall).kind != WallKind::temperature;
  const bool at_ghost = !is_flux && settings.wall_position == WallPosition::ghost;
  const double outside = at_ghost ? across.spacing() / 2 : 0;
  const double place =
      wall % 2 == 0 ? across.origin - outside : across.origin + across.size + outside;
  const double factor = is_flux ? across.spacing() / settings.conductivity : 1 - rule.gain;

  Expression value(settings.walls.at(wall).value, settings.parameters);
  for (int cell = 0; cell < along.cells; ++cell) {
    const double x = is_upright ? place : along.centre(cell);
    const double y = is_upright ? along.centre(cell) : place;
    rule.offsets[cell] = factor * value(x, y);
    if (!std::isfinite(rule.offsets[cell])) {
      throw InputError(
          fmt::format("heat.walls.{} is {} at x = {:.6g}, y = {:.6g}: it must be finite",
                      wall_names.at(wall), rule.offsets[cell], x, y));
    }
  }
  return rule;
}

double largest_wall_input(const Settings& settings) {
  double input = 0;
  for (std::size_t wall = 0; wall < settings.walls.size(); ++wall) {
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
  const double spacing = std::min(settings.axes[0].spacing(), settings.axes[1].spacing());
  return 0.9 * (rate > 0 ? 1 / rate : spacing * spacing / settings.diffusivity());
}

}  // namespace laplace::heat
