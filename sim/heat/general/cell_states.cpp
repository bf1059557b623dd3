#include "sim/heat/general/cell_states.hpp"

#include <fmt/format.h>

#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/averaging.hpp"

namespace laplace::heat {
namespace {

// Of each cell's region, or of its field.
DeviceArray<std::uint8_t> number_cells(const AnyBackend& backend, const Lattice& lattice,
                                       const Settings& settings) {
  if (settings.fields.empty() && settings.region_map)
    return {backend, settings.region_map->numbers};
  DeviceArray<std::uint8_t> numbers(backend, lattice.count());
  for (int field = 1; field < lattice.fields; ++field)
    backend.fill(numbers.data() + lattice.part(field).begin, static_cast<std::byte>(field),
                 lattice.size());
  return numbers;
}

// Those of each substance. Voids are left out.
std::vector<std::vector<int>> list_cells(const Lattice& lattice, const Settings& settings) {
  const bool is_by_region = settings.fields.empty();
  std::vector<std::vector<int>> lists(is_by_region ? settings.regions.size() + 1 : lattice.fields);
  for (int field = 0; field < lattice.fields; ++field) {
    for (int i = 0; i < lattice.size(); ++i) {
      const int region = settings.region_map ? settings.region_map->numbers[i] : 0;
      if (!settings.is_void(region))
        lists[is_by_region ? region : field].push_back(lattice.part(field).begin + i);
    }
  }
  return lists;
}

RegionPart part_of_field(const CutCells& cut, const std::vector<int>& cells) {
  RegionPart part{cells};
  for (const int i : cells) part.volumes.push_back(cut.shape(i % cut.owners.size()).volume);
  return part;
}

}  // namespace

CellStates::CellStates(const AnyBackend& on, const Settings& settings)
    : backend(on),
      lattice{settings.dimensions(), settings.grid().cells, settings.grid().wraps,
              settings.field_count()},
      shape(on, settings),
      numbers(number_cells(on, lattice, settings)),
      places(on, lattice.count()),
      names_(settings.fields.empty() ? std::vector<std::string>{"T"} : settings.field_names()),
      hints_(on, lattice.count()) {
  backend.for_each_cell(places.size(), lattice.cells,
                        PlaceCell{settings.grid(), shape.view(), places.data()});
  const std::vector<std::vector<int>> cells_of = list_cells(lattice, settings);
  formulas_.resize(cells_of.size());
  level = temperature = temperature_slope = enthalpy = capacity = source = source_slope = zeros();
  std::vector<SubstanceView> views;
  for (int number = 0; number < std::ssize(formulas_); ++number) {
    formulas_[number].cells = {backend, cells_of[number]};
    views.push_back(upload(settings.fields.empty()
                               ? substances.emplace_back(settings, number)
                               : substances.emplace_back(settings.of_field(number), 0),
                           formulas_[number]));
    views.back().void_level = substances[settings.fields.empty() ? 0 : number].first_level;
    if (!substances.back().source) continue;
    formulas_[number].source.emplace(
        backend, settings.averages
                     ? BatchFormula(average_over_cells(substances.back().source_term, settings))
                     : *substances.back().source);
    if (!settings.cut_cells) continue;
    const RegionPart part = settings.fields.empty()
                                ? settings.cut_cells->part(number)
                                : part_of_field(*settings.cut_cells, cells_of[number]);
    formulas_[number].source_cells = {backend, part.cells};
    formulas_[number].source_volumes = {backend, part.volumes};
    part_source_.fill(source);
  }
  substance_views_ = {backend, views};
  std::vector<const double*> addresses(factors_.size());
  std::ranges::transform(factors_, addresses.begin(), &CellValues::data);
  factor_addresses_ = {backend, addresses};
  conductivity_slope_ = conductivity_;
  view_ = {lattice,
           shape.view(),
           substance_views_.data(),
           numbers.data(),
           places.data(),
           factor_addresses_.data(),
           hints_.data(),
           level.data(),
           temperature.data(),
           temperature_slope.data(),
           enthalpy.data(),
           capacity.data(),
           source.data(),
           source_slope.data()};
  for (int axis = 0; axis < 3; ++axis) {
    view_.conductivity.at(axis) = conductivity(axis).data();
    view_.conductivity_slope.at(axis) = conductivity_slope_[axis % conductivity_.size()].data();
  }
  if (lattice.fields > 1) find_cross_terms(settings);
}

SubstanceView CellStates::upload(const Substance& own, Formulas& formulas) {
  while (conductivity_.size() < own.conductivity.size()) conductivity_.push_back(zeros());
  for (const BatchFormula& formula : own.conductivity)
    formulas.conductivity.emplace_back(backend, formula);
  std::vector<Integral> parts;
  for (const auto& [of_place, of_level] : own.parts) {
    if (of_place) {
      if (factors_.size() == parts.size()) factors_.push_back(zeros());
      DeviceFormula(backend, *of_place)
          .evaluate_at(formulas.cells,
                       {places.data(), nullptr, factors_[parts.size()].data(), nullptr}, 0);
    }
    const auto& panels = formulas.panels.emplace_back(backend, of_level);
    parts.push_back({panels.data(), panels.size()});
  }
  formulas.parts = {backend, parts};
  const auto along = [&](int axis) {
    return formulas.conductivity[axis % own.conductivity.size()].on_device();
  };
  return {own.phase,
          parts.back(),
          formulas.parts.data(),
          formulas.parts.size() - 1,
          own.has_fixed_capacity,
          {along(0), along(1), along(2)}};
}

void CellStates::find_cross_terms(const Settings& settings) {
  unused_ = zeros();
  reaction_slopes.assign(lattice.fields, unused_);
  for (int by = 0; by < lattice.fields; ++by) {
    const Settings in_other = settings.of_field(by);
    for (int field = 0; field < lattice.fields; ++field) {
      const Term term = in_other.expression(settings.fields[field].reaction).term();
      if (field != by && term.uses(Op::temperature))
        cross_terms_.push_back({field, by, {backend, BatchFormula(term)}});
    }
  }
}

std::string CellStates::describe(const Coordinates& place, int i) const {
  std::string text = " at " + describe_place({place}, lattice.dimensions);
  for (int field = 0; field < lattice.fields; ++field) {
    text += fmt::format(", {}{} = {:.6g}", field == 0 ? "where " : "", names_[field],
                        temperature.at(field * lattice.size() + i % lattice.size()));
  }
  return text;
}

void CellStates::update_enthalpy(const CellValues& levels) {
  const FirstFault fault = backend.sum(levels.all(), UpdateEnthalpy{view_, levels.data()});
  if (!fault) return;
  const int i = fault.index;
  const std::string place = describe(places.at(i), i);
  if (!std::isfinite(level.at(i))) throw BadValue{"the temperature is not finite" + place};
  throw BadValue{fmt::format("{} is {:.6g}{}: it must be above 0",
                             substances[numbers.at(i)].capacity_key,
                             capacity.at(i) > 0 ? NAN : capacity.at(i), place)};
}

bool CellStates::is_current(const DeviceFormula& formula, double time) const {
  return time_ && !formula.uses_temperature() && (!formula.uses_time() || time == time_);
}

bool CellStates::evaluate(DeviceFormula& formula, int number, CellValues& values,
                          CellValues& slopes, double time) {
  if (is_current(formula, time)) return false;
  formula.evaluate_at(
      formulas_[number].cells,
      {places.data(), level.data(), values.data(), slopes.data(), view_.fields_at(0)}, time);
  return true;
}

void CellStates::require_valid(const CellValues& values, double least,
                               std::string Substance::* key) {
  const FirstFault fault = backend.sum(values.all(), CheckValue{values.data(), least});
  if (!fault) return;
  time_.reset();
  const int i = fault.index;
  throw BadValue{fmt::format("{} is {:.6g}{}: it must be finite{}", substances[numbers.at(i)].*key,
                             values.at(i), describe(places.at(i), i),
                             least == 0 ? ", and 0 or more" : "")};
}

// Returns whether they may have changed.
bool CellStates::update_sources(double time) {
  const auto is_outdated = [&](const Formulas& own) {
    return own.source && !is_current(*own.source, time);
  };
  if (std::ranges::none_of(formulas_, is_outdated)) return false;
  if (shape.view().is_cut()) source.clear(), source_slope.clear();
  for (int number = 0; number < std::ssize(formulas_); ++number) {
    Formulas& own = formulas_[number];
    if (own.source && !shape.view().is_cut())
      evaluate(*own.source, number, source, source_slope, time);
    if (own.source_cells.empty()) continue;
    auto& [values, slopes] = part_source_;
    own.source->evaluate_at(
        own.source_cells,
        {places.data(), level.data(), values.data(), slopes.data(), view_.fields_at(0)}, time);
    backend.for_each(own.source_cells.size(),
                     AddSource{view_, own.source_cells.data(), own.source_volumes.data(),
                               values.data(), slopes.data()});
  }
  return true;
}

void CellStates::update(const CellValues& levels, double time) {
  update_enthalpy(levels);
  for (std::size_t axis = 0; axis < conductivity_.size(); ++axis) {
    bool has_changed = false;
    for (int number = 0; number < std::ssize(formulas_); ++number) {
      std::vector<DeviceFormula>& own = formulas_[number].conductivity;
      has_changed |= evaluate(own[axis % own.size()], number, conductivity_[axis],
                              conductivity_slope_[axis], time);
    }
    if (has_changed) require_valid(conductivity_[axis], 0, &Substance::conductivity_key);
  }
  if (update_sources(time)) require_valid(source, -HUGE_VAL, &Substance::source_key);
  for (auto& [field, by, formula] : cross_terms_)
    evaluate(formula, by, unused_, reaction_slopes[field], time);
  time_ = time;
}

void CellStates::find_levels(const CellValues& enthalpies, CellValues& levels) const {
  backend.for_each(levels.size(), FindLevel{view_, enthalpies.data(), levels.data()});
}

}  // namespace laplace::heat
