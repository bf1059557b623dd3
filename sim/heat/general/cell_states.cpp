#include "sim/heat/general/cell_states.hpp"

#include <fmt/format.h>

#include "sim/device/cpu/parallel.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/walls.hpp"

namespace laplace::heat {

CellStates::CellStates(const Settings& settings, int threads)
    : lattice{settings.dimensions(), settings.cells(), settings.grid().wraps},
      threads_(threads),
      region_map_(settings.region_map),
      numbers_(region_map_ ? region_map_->numbers.data() : nullptr),
      cells_of_(settings.regions.size() + 1) {
  const Grid grid = settings.grid();
  lattice.for_each([&](int i, const Cell& cell) {
    places.push_back(grid.centre(cell));
    cells_of_[number_of(i)].push_back(i);
  });
  const CellValues zeros(lattice.count());
  temperature = temperature_slope = enthalpy = capacity = source = source_slope = zeros;
  for (int number = 0; number < std::ssize(cells_of_); ++number) {
    const Substance& own = substances.emplace_back(settings, number);
    conductivity_.resize(std::max(conductivity_.size(), own.conductivity.size()), zeros);
    for (std::size_t k = 0; k < own.parts.size(); ++k) {
      if (!own.parts[k].of_place) continue;
      factors_.resize(std::max(factors_.size(), k + 1), zeros);
      own.parts[k].of_place->evaluate(
          cells_of_[number], {places.data(), nullptr, factors_[k].data(), nullptr}, 0, threads);
    }
  }
  conductivity_slope_ = conductivity_;
}

std::string CellStates::describe(const BatchFormula::Place& place, double its_temperature) const {
  return fmt::format(" at {}, where T = {:.6g}", describe_place({place}, lattice.dimensions),
                     its_temperature);
}

BatchFormula::Result CellStates::enthalpy_at(int i, double its_level) const {
  const std::vector<Substance::EnthalpyPart>& parts = substance(i).parts;
  BatchFormula::Result sum = parts.back().of_level.at(its_level);
  for (std::size_t k = 0; k + 1 < parts.size(); ++k) {
    if (factors_[k][i] == 0) continue;
    const auto [value, slope] = parts[k].of_level.at(its_level);
    sum = {sum.value + factors_[k][i] * value, sum.slope + factors_[k][i] * slope};
  }
  return sum;
}

double CellStates::enthalpy_seen_from(int i, int j) const {
  if (number_of(i) == number_of(j) && substance(i).parts.size() == 1) return enthalpy[j];
  return enthalpy_at(i,
                     substance(i).phase.level(temperature[j], substance(j).phase.liquid(level[j])))
      .value;
}

void CellStates::update_enthalpy(const CellValues& levels) {
  level = levels;
  parallel_for(lattice.count(), all_threads_or_one(8 * std::ssize(level), threads_), [&](int i) {
    const Phase& phase = substance(i).phase;
    temperature[i] = phase.temperature(level[i]);
    temperature_slope[i] = phase.slope(level[i]);
    const auto [value, slope] = enthalpy_at(i, level[i]);
    enthalpy[i] = value;
    capacity[i] = slope;
  });
  for (int i = 0; i < lattice.count(); ++i) {
    if (capacity[i] > 0 && std::isfinite(enthalpy[i])) continue;
    const std::string place = describe(places[i], temperature[i]);
    if (!std::isfinite(level[i])) throw BadValue{"the temperature is not finite" + place};
    throw BadValue{fmt::format("{} is {:.6g}{}: it must be above 0", substance(i).capacity_key,
                               capacity[i] > 0 ? NAN : capacity[i], place)};
  }
}

void CellStates::evaluate(const BatchFormula& formula, int number, CellValues& values,
                          CellValues& slopes, double time, const std::string& key, double least) {
  if (time_ && !formula.uses_temperature() && (!formula.uses_time() || time == time_)) return;
  formula.evaluate(cells_of_[number], {places.data(), level.data(), values.data(), slopes.data()},
                   time, threads_);
  for (const int i : cells_of_[number]) {
    if (std::isfinite(values[i]) && values[i] >= least) continue;
    time_.reset();
    throw BadValue{fmt::format("{} is {:.6g}{}: it must be finite{}", key, values[i],
                               describe(places[i], temperature[i]),
                               least == 0 ? ", and 0 or more" : "")};
  }
}

void CellStates::update(const CellValues& levels, double time) {
  update_enthalpy(levels);
  for (int number = 0; number < std::ssize(substances); ++number) {
    const Substance& own = substances[number];
    for (std::size_t axis = 0; axis < conductivity_.size(); ++axis) {
      evaluate(own.conductivity[axis % own.conductivity.size()], number, conductivity_[axis],
               conductivity_slope_[axis], time, own.conductivity_key, 0);
    }
    if (own.source)
      evaluate(*own.source, number, source, source_slope, time, own.source_key, -HUGE_VAL);
  }
  time_ = time;
}

// Newton's method, within a bracket.
void CellStates::find_levels(const CellValues& enthalpies, CellValues& levels) const {
  parallel_for(lattice.count(), all_threads_or_one(16 * std::ssize(levels), threads_), [&](int i) {
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    double& at = levels[i];
    for (int iteration = 0; iteration < 200; ++iteration) {
      const auto [value, slope] = enthalpy_at(i, at);
      if (!(slope > 0)) return;
      (value < enthalpies[i] ? low : high) = at;
      const double move = (enthalpies[i] - value) / slope;
      if (substance(i).is_linear ||
          !(std::abs(move) > 1e-14 * (std::abs(at) + std::abs(value / slope)))) {
        at += move;
        return;
      }
      at = at + move > low && at + move < high ? at + move : (low + high) / 2;
    }
  });
}

}  // namespace laplace::heat
