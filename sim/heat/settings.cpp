#include "sim/heat/settings.hpp"

#include <algorithm>

namespace laplace::heat {

Grid Settings::grid() const {
  Grid grid{.dimensions = dimensions(), .cells = cells(), .pitch = round_up(nx(), row_alignment)};
  for (int k = 0; k < dimensions(); ++k) {
    grid.wraps.at(k) = is_periodic(k);
    grid.origin.at(k) = axes[k].origin;
    grid.spacing.at(k) = axes[k].spacing();
  }
  return grid;
}

WallLaw Settings::law(int wall) const {
  const WallKind kind = walls.at(wall).kind;
  return {kind, kind == WallKind::temperature && wall_position == WallPosition::ghost};
}

std::vector<Material> Settings::materials() const {
  std::vector<Material> all{{conductivity, density * specific_heat}};
  for (const Region& region : regions) {
    all.push_back(
        {region.conductivity.value_or(conductivity),
         region.density.value_or(density) * region.specific_heat.value_or(specific_heat)});
  }
  return all;
}

std::vector<Formula> Settings::sources() const {
  std::vector<Formula> all{source};
  for (const Region& region : regions) all.push_back(region.source.value_or(source));
  return all;
}

std::string Settings::beyond_a_plate() const {
  if (method != Method::forward_euler)
    return method == Method::steady ? "the steady method" : "the implicit method";
  if (dimensions() != 2) return dimensions() == 1 ? "a 1D grid" : "a 3D grid";
  const auto differs = [&](const Material& other) {
    return other.conductivity != conductivity || other.capacity != density * specific_heat;
  };
  if (std::ranges::any_of(materials(), differs)) return "several materials";
  if (!std::ranges::all_of(sources(), [&](const Formula& each) { return term(each).is_zero(); }))
    return "a source";
  for (const Wall& wall : walls) {
    const Term coefficient = term(wall.coefficient);
    if (term(wall.value).uses_time() || coefficient.uses_time())
      return "a wall that varies in time";
    if (coefficient.uses_space()) return "a convection coefficient that varies along its wall";
  }
  return {};
}

}  // namespace laplace::heat
