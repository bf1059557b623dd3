// The members of Settings that concern [[heat.fields]].
#include <fmt/format.h>

#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {
namespace {

bool is_constant_and_linear(const Wall& wall, const Settings& settings) {
  const auto varies = [&](const Formula& formula) {
    const Term term = settings.expression(formula).term();
    return term.uses_time() || term.uses_state();
  };
  return !wall.emissivity && !varies(wall.value) && !varies(wall.coefficient) &&
         !varies(wall.flux.value_or(0.0));
}

}  // namespace

std::vector<std::string> Settings::field_names() const {
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &CoupledField::name);
  return names;
}

const Wall& Settings::wall_of(std::size_t field, std::size_t wall) const {
  if (fields.empty()) return walls.at(wall);
  const std::optional<Wall>& own = fields.at(field).walls.at(wall);
  return own ? *own : walls.at(wall);
}

Settings Settings::of_field(int field) const {
  Settings own = *this;
  if (fields.empty()) return own;
  own.own_field = field;
  own.formulas.conductivity = {fields[field].diffusivity};
  own.initial = fields[field].initial;
  own.source = fields[field].reaction;
  for (int wall = 0; wall < most_walls; ++wall) own.walls.at(wall) = wall_of(field, wall);
  for (int number = 1; number <= std::ssize(regions); ++number) {
    const auto found = fields[field].surfaces.find(region_name(number));
    if (found != fields[field].surfaces.end()) own.regions[number - 1].surface = found->second;
  }
  return own;
}

std::string Settings::key_prefix() const {
  return own_field ? fmt::format("heat.fields.{}.", *own_field) : "heat.";
}

std::string Settings::wall_key(int wall) const {
  const bool is_own = own_field && fields[*own_field].walls.at(wall);
  return fmt::format("{}walls.{}", is_own ? key_prefix() : "heat.", wall_names.at(wall));
}

std::string Settings::surface_key(int region_number) const {
  const std::string name = region_name(region_number);
  return own_field && fields[*own_field].surfaces.contains(name)
             ? key_prefix() + "surfaces." + name
             : fmt::format("heat.regions.{}.surface", region_number - 1);
}

std::string Settings::reading_name(const std::string& reading, int field) const {
  return fields.empty() ? reading : reading + "_" + fields.at(field).name;
}

bool Settings::has_simple_formulas() const {
  if (beyond_linear.empty() || is_shaped() || method != Method::forward_euler ||
      !velocity.empty() || !regions.empty() || melts() || stores_peak || formulas.density ||
      formulas.specific_heat || formulas.conductivity.size() > 1)
    return false;
  for (int field = 0; field < field_count(); ++field) {
    const Settings own = of_field(field);
    const Term conducts = own.expression(own.first_conductivity()).term();
    if (conducts.uses_space() || conducts.uses_time() || conducts.uses(Op::field) ||
        has_time_series(own.expression(own.source).term()))
      return false;
    for (const Wall& wall : own.walls) {
      if (!is_constant_and_linear(wall, own)) return false;
    }
  }
  return true;
}

}  // namespace laplace::heat
