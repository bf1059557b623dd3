#include "sim/heat/general/surface.hpp"

#include <fmt/format.h>

#include "sim/heat/general/terms.hpp"

namespace laplace::heat {
namespace {

constexpr double stefan_boltzmann = 5.670374419e-8;

double absolute_zero(const Settings& settings) {
  return settings.temperature_unit == TemperatureUnit::celsius ? -273.15 : 0;
}

// Below absolute zero, where a solver may stray, it still rises.
Term fourth_power(const Term& temperature, const Settings& settings) {
  const Term kelvins = temperature - number(absolute_zero(settings));
  return kelvins * kelvins * kelvins * Term{Op::abs, 0, {kelvins}};
}

Term term_of_wall(const Settings& settings, const Wall& wall) {
  const auto read = [&](const Formula& formula) { return settings.expression(formula).term(); };
  if (wall.kind != WallKind::convection) return read(wall.value);
  const auto within = [](const Term& term, double highest) {
    return if_less(term, number(0), number(NAN), if_less(number(highest), term, number(NAN), term));
  };
  const Term own{Op::temperature};
  Term inflow = read(wall.flux.value_or(0.0)) +
                within(read(wall.coefficient), INFINITY) * (read(wall.value) - own);
  if (!wall.emissivity) return inflow;
  return inflow + number(stefan_boltzmann) * within(read(*wall.emissivity), 1) *
                      (fourth_power(read(wall.surroundings.value_or(wall.value)), settings) -
                       fourth_power(own, settings));
}

bool is_linear_wall(const Settings& settings, const Wall& wall) {
  return !wall.emissivity &&
         std::ranges::none_of(std::array{wall.value, wall.coefficient, wall.flux.value_or(0.0)},
                              [&](const Formula& formula) {
                                return settings.expression(formula).term().uses_state();
                              });
}

}  // namespace

Surfaces::Surfaces(const AnyBackend& backend, const Settings& settings) : grid_(settings.grid()) {
  int count = 0;
  for (int field = 0; field < settings.field_count(); ++field) {
    const Settings own = settings.of_field(field);
    for (int number = 0; number < 2 * grid_.dimensions; ++number) {
      const Wall& wall = own.walls.at(number);
      const int first = count;
      if (wall.kind != WallKind::periodic) count += static_cast<int>(grid_.faces(number / 2));
      keys_.push_back(own.wall_key(number));
      views_.push_back(
          {field,
           number,
           {first, count},
           own.law(number),
           formulas_.emplace_back(backend, BatchFormula(term_of_wall(own, wall))).on_device(),
           is_linear_wall(own, wall),
           wall.emissivity ? absolute_zero(own) - 1e-6 : -HUGE_VAL});
    }
  }
  device_views_ = {backend, views_};
  faces_ = {backend, static_cast<std::size_t>(count)};
}

SurfaceFace Surfaces::beside(int field, int wall, const Cell& cell) const {
  return faces_.at(views_[field * 2 * grid_.dimensions + wall].faces.begin +
                   static_cast<int>(grid_.face_of(wall / 2, cell)));
}

bool Surfaces::set_level_of(int field) const {
  return std::ranges::any_of(views_, [&](const SurfaceView& own) {
    return own.field == field && (own.is_held() || own.formula.uses_temperature);
  });
}

void Surfaces::update(const CellStates& cells, double time) {
  const FirstFault fault = cells.backend.sum(
      faces_.all(), UpdateFace{cells.view(), grid_, views(), faces_.data(), time});
  if (!fault) return;
  const auto own = std::ranges::find_if(
      views_, [&](const SurfaceView& each) { return each.faces.contains(fault.index); });
  const std::string& key = keys_[own - views_.begin()];
  const Cell cell = grid_.cell_at(own->wall, fault.index - own->faces.begin);
  const std::string place =
      cells.describe(own->law.event(grid_, own->wall, cell, time).place, cells.lattice.index(cell));
  if (faces_.at(fault.index).temperature < own->coldest)
    throw BadValue{fmt::format("{} is below absolute zero{}", key, place)};
  throw BadValue{
      fmt::format("{} gives no finite flow{}: its values must be finite, convection 0 or more, "
                  "and emissivity from 0 to 1",
                  key, place)};
}

}  // namespace laplace::heat
