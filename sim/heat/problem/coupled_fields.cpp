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
  return own;
}

std::string Settings::key_prefix() const {
  return own_field ? fmt::format("heat.fields.{}.", *own_field) : "heat.";
}

std::string Settings::wall_key(int wall) const {
  const bool is_own = own_field && fields[*own_field].walls.at(wall);
  return fmt::format("{}walls.{}", is_own ? key_prefix() : "heat.", wall_names.at(wall));
}

std::string Settings::reading_name(const std::string& reading, int field) const {
  return fields.empty() ? reading : reading + "_" + fields.at(field).name;
}

bool Settings::has_simple_reactions() const {
  if (fields.empty() || method != Method::forward_euler || !velocity.empty()) return false;
  for (int field = 0; field < field_count(); ++field) {
    const Term diffusivity = expression(fields[field].diffusivity).term();
    if (diffusivity.uses_space() || diffusivity.uses_time() || diffusivity.uses_state() ||
        has_time_series(expression(fields[field].reaction).term()))
      return false;
    for (int wall = 0; wall < most_walls; ++wall) {
      if (!is_constant_and_linear(wall_of(field, wall), *this)) return false;
    }
  }
  return true;
}

}  // namespace laplace::heat
