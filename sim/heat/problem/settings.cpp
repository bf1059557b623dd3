#include "sim/heat/problem/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace laplace::heat {
namespace {

std::string find_unevenness(const Settings& settings) {
  const std::vector<Material> materials = settings.materials();
  for (const Material& other : materials) {
    if (other.conductivity != materials[0].conductivity || other.capacity != materials[0].capacity)
      return "several materials";
  }
  for (const Formula& source : settings.sources()) {
    if (!settings.term(source).is_zero()) return "a source";
  }
  return {};
}

std::vector<Wall> all_surfaces(const Settings& settings) {
  std::vector<Wall> all(settings.walls.begin(), settings.walls.end());
  for (const Region& region : settings.regions) all.push_back(region.surface);
  return all;
}

bool has_formulas(const MaterialFormulas& formulas) {
  return !formulas.conductivity.empty() || formulas.density || formulas.specific_heat;
}

}  // namespace

bool Settings::melts() const {
  return formulas.melting || std::ranges::any_of(regions, [](const Region& region) {
           return region.formulas.melting.has_value();
         });
}

Term Settings::term(const Formula& formula) const {
  return plain_part(expression(formula).term());
}

Variables Settings::variables() const {
  return {3, true, fields.empty(), fields.empty(), seed, &tables, field_names(), own_field};
}

void Settings::for_each_formula(const std::function<void(const std::string&, Formula&)>& visit) {
  const auto visit_if = [&](const std::string& key, std::optional<Formula>& formula) {
    if (formula) visit(key, *formula);
  };
  const auto visit_material = [&](const std::string& table, MaterialFormulas& own) {
    for (std::size_t axis = 0; axis < own.conductivity.size(); ++axis) {
      visit(
          table + "conductivity" + (own.conductivity.size() > 1 ? "." + std::to_string(axis) : ""),
          own.conductivity[axis]);
    }
    visit_if(table + "density", own.density);
    visit_if(table + "specific_heat", own.specific_heat);
  };
  const auto visit_surface = [&](const std::string& table, Wall& wall) {
    visit(table + std::array{"flux", "temperature", "ambient", ""}.at(static_cast<int>(wall.kind)),
          wall.value);
    visit(table + "convection", wall.coefficient);
    visit_if(table + "flux", wall.flux);
    visit_if(table + "emissivity", wall.emissivity);
    visit_if(table + "surroundings", wall.surroundings);
  };
  const auto visit_wall = [&](const std::string& owner, int number, Wall& wall) {
    visit_surface(fmt::format("{}walls.{}.", owner, wall_names.at(number)), wall);
  };
  for (std::size_t k = 0; k < fields.size(); ++k) {
    const std::string table = fmt::format("heat.fields.{}.", k);
    visit(table + "reaction", fields[k].reaction);
    visit(table + "diffusivity", fields[k].diffusivity);
    for (int wall = 0; wall < most_walls; ++wall) {
      if (auto& own = fields[k].walls.at(wall)) visit_wall(table, wall, *own);
    }
    for (auto& [name, own] : fields[k].surfaces)
      visit_surface(fmt::format("{}surfaces.{}.", table, name), own);
  }
  visit("heat.source", source);
  visit_material("heat.", formulas);
  for (std::size_t axis = 0; axis < velocity.size(); ++axis)
    visit(fmt::format("heat.velocity.{}", axis), velocity[axis]);
  for (std::size_t k = 0; k < regions.size(); ++k) {
    visit_if(fmt::format("heat.regions.{}.source", k), regions[k].source);
    visit_if(fmt::format("heat.regions.{}.power", k), regions[k].power);
    if (regions[k].is_void)
      visit_surface(fmt::format("heat.regions.{}.surface.", k), regions[k].surface);
    visit_material(fmt::format("heat.regions.{}.", k), regions[k].formulas);
  }
  for (int wall = 0; wall < most_walls; ++wall) visit_wall("heat.", wall, walls.at(wall));
}

std::vector<Term> Settings::loads() const {
  if (!fields.empty() && !own_field) {
    std::vector<Term> terms;
    for (int field = 0; field < field_count(); ++field) {
      std::ranges::move(of_field(field).loads(), std::back_inserter(terms));
      terms.push_back(expression(fields[field].diffusivity).term());
    }
    return terms;
  }
  std::vector<Formula> all = sources();
  all.insert(all.end(), velocity.begin(), velocity.end());
  for (const Wall& wall : all_surfaces(*this)) {
    all.insert(all.end(), {wall.value, wall.coefficient, wall.flux.value_or(0.0),
                           wall.emissivity.value_or(0.0), wall.surroundings.value_or(0.0)});
  }
  std::vector<Term> terms(all.size());
  std::ranges::transform(all, terms.begin(),
                         [&](const Formula& formula) { return expression(formula).term(); });
  return terms;
}

std::string Settings::find_general_physics() const {
  if (!fields.empty()) return "coupled fields";
  if (melts()) return "melting";
  if (!velocity.empty()) return "a velocity";
  if (has_formulas(formulas) || std::ranges::any_of(regions, has_formulas, &Region::formulas))
    return "a material that varies";
  for (const Wall& wall : all_surfaces(*this)) {
    if (wall.emissivity) return "radiation";
    if (wall.flux) return "a flux and convection on one wall";
  }
  return std::ranges::any_of(loads(), &Term::uses_state) ? "a wall or a source that depends on T"
                                                         : "";
}

std::string Settings::find_shaping() const {
  if (has_voids()) return "a void";
  if (symmetry != Symmetry::cartesian) return "a radius for x";
  if (grades_itself || !std::ranges::all_of(given_edges, &std::vector<double>::empty))
    return "a graded grid";
  if (averages) return "averages over cells";
  if (!contacts.empty()) return "a contact resistance";
  if (std::ranges::any_of(regions, &Region::is_integrated))
    return "a region with a box, a mesh or a power";
  const auto lacks_label = [](const Region& own) { return !own.label; };
  return has_labels() && std::ranges::any_of(regions, lacks_label)
             ? "regions both with and without a label"
             : "";
}

std::string Settings::region_name(int region_number) const {
  if (region_number == 0) return "body";
  const std::string& name = regions[region_number - 1].name;
  return name.empty() ? fmt::format("region_{}", region_number - 1) : name;
}

std::string Settings::region_key(int region_number) const {
  if (region_number == 0) return "the body";
  const std::string& name = regions[region_number - 1].name;
  return fmt::format("heat.regions.{}{}", region_number - 1, name.empty() ? "" : " (" + name + ")");
}

std::string Settings::find_beyond_linear() const {
  if (std::string shaping = find_shaping(); !shaping.empty()) return shaping;
  if (std::string physics = find_general_physics(); !physics.empty()) return physics;
  if (!std::ranges::all_of(loads(), &Term::is_plain))
    return "a table or rand() in a wall or a source";
  if (stores_peak) return "a peak temperature in its outputs";
  if (order == 2 && method == Method::forward_euler) return "explicit steps of order 2";
  return step_tolerance && method == Method::implicit ? "steps that adapt" : "";
}

int Settings::explicit_order() const {
  if (order) return *order;
  const auto reacts = [&](const Formula& formula) {
    return expression(formula).term().uses_state();
  };
  const bool needs_second = !fields.empty() || !velocity.empty() ||
                            std::ranges::any_of(sources(), reacts) ||
                            std::ranges::any_of(loads(), has_time_series);
  return needs_second ? 2 : 1;
}

std::vector<int> Settings::shape() const {
  std::vector<int> counts(axes.size());
  std::ranges::transform(axes, counts.begin(), &Axis::cells);
  return counts;
}

Grid Settings::grid() const {
  Grid grid{.dimensions = dimensions(), .cells = cells(), .pitch = round_up(nx(), row_alignment)};
  for (int k = 0; k < dimensions(); ++k) {
    grid.wraps.at(k) = is_periodic(k);
    grid.origin.at(k) = axes[k].origin;
    grid.spacing.at(k) = axes[k].spacing();
  }
  if (!cut) return grid;
  grid.cells.at(last_axis()) = cut->size();
  grid.wraps.at(last_axis()) = false;
  grid.first_layer = cut->begin;
  grid.layers_in_whole = layers();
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
  for (const Region& region : regions)
    all.push_back(region.is_void ? 0.0 : region.power.value_or(region.source.value_or(source)));
  return all;
}

std::string Settings::beyond_uniform_2d() const {
  if (method == Method::forward_euler && dimensions() > 1 && beyond_linear.empty()) {
    if (dimensions() == 3) return "a 3D grid";
    if (std::string reason = find_unevenness(*this); !reason.empty()) return reason;
  }
  return beyond_constant_medium();
}

std::string Settings::beyond_constant_medium() const {
  if (method != Method::forward_euler)
    return method == Method::steady ? "the steady method" : "the implicit method";
  if (!beyond_linear.empty()) return beyond_linear;
  if (dimensions() == 1) return "a 1D grid";
  const auto varies = [&](const Formula& formula) { return term(formula).uses_time(); };
  if (std::ranges::any_of(sources(), varies)) return "a source that varies in time";
  for (const Wall& wall : walls) {
    if (varies(wall.value) || varies(wall.coefficient)) return "a wall that varies in time";
    if (term(wall.coefficient).uses_space())
      return "a convection coefficient that varies along its wall";
  }
  if (dimensions() == 3 && std::ssize(regions) >= most_materials_in_a_pass && !is_even())
    return fmt::format("more than {} regions in 3D", most_materials_in_a_pass - 1);
  return {};
}

bool Settings::has_only_a_moving_source() const {
  const auto varies = [&](const Wall& wall) {
    return term(wall.value).uses_time() || term(wall.coefficient).uses_time();
  };
  return method == Method::forward_euler && beyond_linear.empty() && dimensions() == 2 &&
         regions.empty() && cell_count() <= INT32_MAX && !separate(term(source)) &&
         std::ranges::none_of(walls, varies);
}

bool Settings::is_even() const {
  for (int wall = 0; wall < most_walls; ++wall) {
    if (gives_flux(wall)) return false;
  }
  return find_unevenness(*this).empty();
}

bool Settings::gives_flux(int wall) const {
  return walls.at(wall).kind == WallKind::flux && !term(walls.at(wall).value).is_zero();
}

}  // namespace laplace::heat
