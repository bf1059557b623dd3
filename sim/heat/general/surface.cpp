#include "sim/heat/general/surface.hpp"

#include <fmt/format.h>

#include "sim/heat/general/terms.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/averaging.hpp"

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

// A void's surface has the number -1.
Term term_of_wall(const Settings& settings, const Wall& wall, int wall_number) {
  const auto read = [&](const Formula& formula) {
    const Term term = settings.expression(formula).term();
    return wall_number < 0 ? term : average_over_cells(term, settings, wall_number);
  };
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

Surfaces::Surfaces(const AnyBackend& backend, const Settings& settings)
    : grid_(settings.grid()),
      walls_(2 * grid_.dimensions * settings.field_count()),
      regions_(static_cast<int>(settings.regions.size())) {
  int count = 0;
  const auto add = [&](const Settings& own, const Wall& wall, int number, std::string key) {
    const int first = count;
    if (number >= 0 && wall.kind != WallKind::periodic)
      count += static_cast<int>(grid_.faces(number / 2));
    keys_.push_back(std::move(key));
    views_.push_back(
        {own.own_field.value_or(0),
         number,
         {first, count},
         number >= 0 ? own.law(number) : WallLaw{wall.kind},
         formulas_.emplace_back(backend, BatchFormula(term_of_wall(own, wall, number))).on_device(),
         is_linear_wall(own, wall),
         wall.emissivity ? absolute_zero(own) - 1e-6 : -HUGE_VAL});
  };
  for (int field = 0; field < settings.field_count(); ++field) {
    const Settings own = settings.of_field(field);
    for (int wall = 0; wall < 2 * grid_.dimensions; ++wall)
      add(own, own.walls.at(wall), wall, own.wall_key(wall));
  }
  for (int field = 0; field < settings.field_count() && settings.cut_cells; ++field) {
    const Settings own = settings.of_field(field);
    for (int k = 0; k < regions_; ++k) add(own, own.regions[k].surface, -1, own.surface_key(k + 1));
  }
  if (settings.cut_cells)
    count += settings.field_count() * static_cast<int>(settings.cut_cells->patches.size());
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
  const UpdateFace loop{cells.view(), grid_, views(), walls_, regions_, faces_.data(), time};
  const FirstFault fault = cells.backend.sum(faces_.all(), loop);
  if (!fault) return;
  const FaceSite site = cells.backend.sum({fault.index, fault.index + 1}, LocateFace{loop}).site;
  const std::string& key = keys_[site.surface];
  const std::string place = cells.describe(site.place, site.cell);
  const SurfaceFace face = faces_.at(fault.index);
  if (views_[site.surface].is_held() && face.conductance < 0) {
    throw BadValue{fmt::format("{} is {:.6g} at {}, where {} holds {:.6g}: it must be 0 or more",
                               cells.substances[cells.numbers.at(site.cell)].conductivity_key,
                               face.conductance, describe_place({site.place}, grid_.dimensions),
                               key, face.temperature)};
  }
  if (face.temperature < views_[site.surface].coldest)
    throw BadValue{fmt::format("{} is below absolute zero{}", key, place)};
  throw BadValue{
      fmt::format("{} gives no finite flow{}: its values must be finite, convection 0 or more, "
                  "and emissivity from 0 to 1",
                  key, place)};
}

}  // namespace laplace::heat
