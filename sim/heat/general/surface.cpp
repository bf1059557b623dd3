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

Surface::Surface(const Settings& settings, int wall)
    : wall_(wall),
      field_(settings.own_field.value_or(0)),
      key_(settings.wall_key(wall)),
      grid_(settings.grid()),
      law_(settings.law(wall)),
      formula_(term_of_wall(settings, settings.walls.at(wall))),
      is_linear_(is_linear_wall(settings, settings.walls.at(wall))),
      coldest_(settings.walls.at(wall).emissivity ? absolute_zero(settings) - 1e-6 : -HUGE_VAL),
      faces_(law_.kind == WallKind::periodic ? 0 : grid_.faces(wall / 2)) {}

Surface::Face Surface::hold(const CellStates& cells, int i, const BatchFormula::Place& place,
                            double time) const {
  const int axis = wall_ / 2;
  const double held = formula_.at(place, time, 0).value;
  const Substance& substance = cells.substance(i);
  const BatchFormula& formula = substance.conductivity[axis % substance.conductivity.size()];
  double conductivity = cells.conductivity(axis)[i];
  if (formula.uses_temperature())
    conductivity =
        (conductivity +
         formula.at(cells.places[i], time, substance.phase.level(held), cells.fields_at(i)).value) /
        2;
  const double conductance = law_.coupling(std::max(conductivity, 0.0), grid_.spacing[axis], 0);
  return {law_.holds_at_ghost ? (held + cells.temperature[i]) / 2 : held,
          conductance * (held - cells.temperature[i]), conductance};
}

Surface::Face Surface::exchange(const CellStates& cells, int i, const BatchFormula::Place& place,
                                double time) const {
  const double inner =
      std::max(2 * cells.conductivity(wall_ / 2)[i] / grid_.spacing[wall_ / 2], 1e-150);
  const double own = cells.temperature[i];
  // Newton's method, within a bracket. A value that is not finite counts as past the root.
  double rise = 0;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  std::optional<double> last_good;
  for (int iteration = 0; iteration < 300; ++iteration) {
    const auto [inflow, slope] = formula_.at(place, time, own + rise);
    if (!std::isfinite(inflow) && !last_good) break;
    const bool is_below = std::isfinite(inflow) ? inflow > inner * rise : rise < last_good;
    (is_below ? low : high) = rise;
    if (std::isfinite(inflow)) last_good = rise;
    const double outer = std::max(-slope, -inner / 2);
    const double move = (inflow - inner * rise) / (inner + outer);
    const double rounding = 1e-12 * (std::abs(own) + std::abs(rise));
    if (is_linear_ || std::abs(move) <= rounding)
      return {own + rise + move, inflow - outer * move, inner * outer / (inner + outer)};
    // A formula that jumps holds the surface there.
    if (high - low <= rounding && std::isfinite(formula_.at(place, time, own + low).value +
                                                formula_.at(place, time, own + high).value))
      return {own + rise, inner * rise, inner};
    const bool is_inside =
        rise + move > low && rise + move < high && (iteration < 20 || std::isinf(high - low));
    rise = is_inside ? rise + move : (low + high) / 2;
  }
  return {own, NAN};
}

void Surface::update(const CellStates& cells, double time) {
  for (std::int64_t number = 0; number < std::ssize(faces_); ++number) {
    const Cell cell = grid_.cell_at(wall_, number);
    const int i = field_ * cells.lattice.size() + cells.lattice.index(cell);
    const BatchFormula::Place place = law_.event(grid_, wall_, cell, time).place;
    faces_[number] = is_held() ? hold(cells, i, place, time) : exchange(cells, i, place, time);
    if (faces_[number].temperature < coldest_) {
      throw BadValue{fmt::format("{} is below absolute zero{}", key_, cells.describe(place, i))};
    }
    if (std::isfinite(faces_[number].inflow)) continue;
    throw BadValue{
        fmt::format("{} gives no finite flow{}: its values must be finite, convection 0 or more, "
                    "and emissivity from 0 to 1",
                    key_, cells.describe(place, i))};
  }
}

}  // namespace laplace::heat
