#include "sim/heat/general/cell_states.hpp"

#include <atomic>

#include <fmt/format.h>

#include "sim/device/cpu/parallel.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/walls.hpp"

namespace laplace::heat {

CellStates::CellStates(const Settings& settings, int threads)
    : lattice{settings.dimensions(), settings.grid().cells, settings.grid().wraps,
              settings.field_count()},
      threads_(threads),
      names_(settings.fields.empty() ? std::vector<std::string>{"T"} : settings.field_names()),
      cells_of_(settings.regions.size() + lattice.fields) {
  const Grid grid = settings.grid();
  lattice.for_each([&](int i, const Cell& cell) {
    places.push_back(grid.centre(cell));
    numbers_.push_back(settings.region_map ? settings.region_map->numbers[i] : lattice.field_of(i));
    cells_of_[number_of(i)].push_back(i);
    constexpr int longest_run = 1024;
    if (i % longest_run == 0 || numbers_[i] != numbers_[i - 1]) runs_.push_back({i, i});
    ++runs_.back().end;
  });
  hints_.resize(lattice.count());
  const CellValues zeros(lattice.count());
  level = temperature = temperature_slope = enthalpy = capacity = source = source_slope = zeros;
  for (int number = 0; number < std::ssize(cells_of_); ++number) {
    const Substance& own = settings.fields.empty()
                               ? substances.emplace_back(settings, number)
                               : substances.emplace_back(settings.of_field(number), 0);
    conductivity_.resize(std::max(conductivity_.size(), own.conductivity.size()), zeros);
    for (std::size_t k = 0; k < own.parts.size(); ++k) {
      if (!own.parts[k].of_place) continue;
      factors_.resize(std::max(factors_.size(), k + 1), zeros);
      own.parts[k].of_place->evaluate(
          cells_of_[number], {places.data(), nullptr, factors_[k].data(), nullptr}, 0, threads);
    }
  }
  conductivity_slope_ = conductivity_;
  if (lattice.fields > 1) find_cross_terms(settings);
}

void CellStates::find_cross_terms(const Settings& settings) {
  unused_.resize(lattice.count());
  reaction_slopes.assign(lattice.fields, unused_);
  for (int by = 0; by < lattice.fields; ++by) {
    const Settings in_other = settings.of_field(by);
    for (int field = 0; field < lattice.fields; ++field) {
      const Term term = in_other.expression(settings.fields[field].reaction).term();
      if (field != by && term.uses(Op::temperature))
        cross_terms_.push_back({field, by, BatchFormula(term)});
    }
  }
}

std::string CellStates::describe(const BatchFormula::Place& place, int i) const {
  std::string text = " at " + describe_place({place}, lattice.dimensions);
  for (int field = 0; field < lattice.fields; ++field) {
    text += fmt::format(", {}{} = {:.6g}", field == 0 ? "where " : "", names_[field],
                        temperature[field * lattice.size() + i % lattice.size()]);
  }
  return text;
}

template <class Visit>
void CellStates::for_each_span(int operations_a_cell, const Visit& visit) const {
  parallel_for(std::ssize(runs_),
               all_threads_or_one(std::int64_t{operations_a_cell} * lattice.count(), threads_),
               [&](std::int64_t run) { visit(substance(runs_[run].begin), runs_[run]); });
}

// Those of the enthalpy that have a factor of the place.
inline BatchFormula::Result CellStates::add_local_parts(const Substance& own, int i,
                                                        double its_level,
                                                        BatchFormula::Result sum) const {
  for (std::size_t k = 0; k + 1 < own.parts.size(); ++k) {
    if (factors_[k][i] == 0) continue;
    const auto [value, slope] = own.parts[k].of_level.at(its_level);
    sum = {sum.value + factors_[k][i] * value, sum.slope + factors_[k][i] * slope};
  }
  return sum;
}

BatchFormula::Result CellStates::enthalpy_at(int i, double its_level) const {
  const Substance& own = substance(i);
  return add_local_parts(own, i, its_level, own.parts.back().of_level.at(its_level));
}

double CellStates::enthalpy_seen_from(int i, int j) const {
  if (number_of(i) == number_of(j) && substance(i).parts.size() == 1) return enthalpy[j];
  return enthalpy_at(i,
                     substance(i).phase.level(temperature[j], substance(j).phase.liquid(level[j])))
      .value;
}

void CellStates::update_enthalpy(const CellValues& levels) {
  std::atomic<bool> are_valid = true;
  for_each_span(8, [&](const Substance& own, Range run) {
    const Phase phase = own.phase;
    const Integral& uniform = own.parts.back().of_level;
    for (int i = run.begin; i < run.end; ++i) {
      const double at = level[i] = levels[i];
      const auto [value, slope] = add_local_parts(own, i, at, uniform.at(at, hints_[i]));
      temperature[i] = phase.temperature(at);
      temperature_slope[i] = phase.slope(at);
      enthalpy[i] = value;
      capacity[i] = slope;
      if (!(slope > 0 && std::isfinite(value))) are_valid = false;
    }
  });
  for (int i = 0; !are_valid && i < lattice.count(); ++i) {
    if (capacity[i] > 0 && std::isfinite(enthalpy[i])) continue;
    const std::string place = describe(places[i], i);
    if (!std::isfinite(level[i])) throw BadValue{"the temperature is not finite" + place};
    throw BadValue{fmt::format("{} is {:.6g}{}: it must be above 0", substance(i).capacity_key,
                               capacity[i] > 0 ? NAN : capacity[i], place)};
  }
}

void CellStates::evaluate(const BatchFormula& formula, int number, CellValues& values,
                          CellValues& slopes, double time, const std::string& key, double least) {
  if (time_ && !formula.uses_temperature() && (!formula.uses_time() || time == time_)) return;
  formula.evaluate(cells_of_[number],
                   {places.data(), level.data(), values.data(), slopes.data(), fields_at(0)}, time,
                   threads_);
  for (const int i : cells_of_[number]) {
    if (std::isfinite(values[i]) && values[i] >= least) continue;
    time_.reset();
    throw BadValue{fmt::format("{} is {:.6g}{}: it must be finite{}", key, values[i],
                               describe(places[i], i), least == 0 ? ", and 0 or more" : "")};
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
  for (const auto& [field, by, formula] : cross_terms_) {
    formula.evaluate(
        cells_of_[by],
        {places.data(), level.data(), unused_.data(), reaction_slopes[field].data(), fields_at(0)},
        time, threads_);
  }
  time_ = time;
}

// Newton's method, within a bracket.
inline void CellStates::find_level(const Substance& own, int i, double its_enthalpy,
                                   double& its_level) {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  double at = its_level;
  for (int iteration = 0; iteration < 200; ++iteration) {
    const auto [value, slope] =
        add_local_parts(own, i, at, own.parts.back().of_level.at(at, hints_[i]));
    if (!(slope > 0)) break;
    const double miss = its_enthalpy - value;
    const double move = miss / slope;
    if (own.has_fixed_capacity ||
        !(std::abs(miss) > 1e-14 * (std::abs(at) * slope + std::abs(value)))) {
      at += move;
      break;
    }
    (miss > 0 ? low : high) = at;
    at = at + move > low && at + move < high ? at + move : (low + high) / 2;
  }
  its_level = at;
}

void CellStates::find_levels(const CellValues& enthalpies, CellValues& levels) {
  for_each_span(16, [&](const Substance& own, Range run) {
    for (int i = run.begin; i < run.end; ++i) find_level(own, i, enthalpies[i], levels[i]);
  });
}

}  // namespace laplace::heat
