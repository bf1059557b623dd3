#include "sim/heat/sampling/loads.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace laplace::heat {
namespace {

using CellBox = std::array<Range, 3>;

EventBox box_of_cells(const Settings& settings, const CellBox& cells) {
  EventBox box{};
  for (int k = 0; k < settings.dimensions(); ++k) {
    const Axis& axis = settings.axes[k];
    box.at(k) = {axis.origin + cells.at(k).begin * axis.spacing(),
                 axis.origin + cells.at(k).end * axis.spacing()};
  }
  return box;
}

CellBox all_cells(const Settings& settings) {
  return {Range{0, settings.nx()}, Range{0, settings.ny()}, Range{0, settings.nz()}};
}

// Cuts off each side of the box as many cells as the condition is certainly false in.
CellBox shrink_to_condition(const Settings& settings, const Term& condition) {
  CellBox cells = all_cells(settings);
  for (int wall = 0; wall < 2 * settings.dimensions(); ++wall) {
    Range& along = cells.at(wall / 2);
    const bool is_low = wall % 2 == 0;
    for (int cut = along.size(); cut > 0 && along.size() > 0; cut = std::min(cut, along.size())) {
      CellBox slice = cells;
      slice.at(wall / 2) =
          is_low ? Range{along.begin, along.begin + cut} : Range{along.end - cut, along.end};
      if (enclose(condition, box_of_cells(settings, slice)).may_be_true()) {
        cut /= 2;
      } else {
        (is_low ? along.begin : along.end) += is_low ? cut : -cut;
      }
    }
  }
  return cells;
}

bool share_cells(const CellBox& a, const CellBox& b) {
  return std::ranges::equal(a, b, [](const Range& one, const Range& other) {
    return std::max(one.begin, other.begin) < std::min(one.end, other.end);
  });
}

Term term_where(Term condition, Term chosen, Term otherwise) {
  Term choice{Op::choose};
  for (Term* part : {&condition, &chosen, &otherwise}) choice.operands.push_back(std::move(*part));
  return choice;
}

void add_sources(const Settings& settings, std::vector<Load>& loads) {
  const RegionShapes shapes(settings);
  const auto has_own = [&](std::size_t material) {
    return material > 0 &&
           (settings.regions[material - 1].source || settings.regions[material - 1].power);
  };
  const std::vector<Formula> sources = settings.sources();
  for (std::size_t own = 0; own < sources.size(); ++own) {
    Term term = settings.term(sources[own]);
    if ((own > 0 && !has_own(own)) || term.is_zero()) continue;
    const Term place = shapes.piecewise(own, [&](std::size_t material) {
      return Term{Op::constant, (has_own(material) ? material : 0) == own ? 1.0 : 0.0};
    });
    // Painted regions have no shape but their cells.
    if (settings.has_only_wheres() && place.op != Op::constant) term = term_where(place, term, {});
    loads.push_back({own == 0 ? settings.key_prefix() + (settings.own_field ? "reaction" : "source")
                              : fmt::format("heat.regions.{}.{}", own - 1,
                                            settings.regions[own - 1].power ? "power" : "source"),
                     LoadKind::heat, term, shapes.box_around(own)});
  }
}

void add_surface(const Settings& settings, const Wall& wall, const std::string& table,
                 const EventBox& box, std::vector<Load>& loads) {
  const auto add = [&](std::string_view key, LoadKind kind, const Formula& formula) {
    loads.push_back({fmt::format("{}.{}", table, key), kind, settings.term(formula), box});
  };
  if (wall.kind == WallKind::flux) add("flux", LoadKind::heat, wall.value);
  if (wall.kind == WallKind::temperature) add("temperature", LoadKind::temperature, wall.value);
  if (wall.kind != WallKind::convection) return;
  if (wall.flux) add("flux", LoadKind::heat, *wall.flux);
  add("ambient", LoadKind::temperature, wall.value);
  add("convection", LoadKind::coefficient, wall.coefficient);
}

void add_wall(const Settings& settings, int index, std::vector<Load>& loads) {
  Cell cell{};
  cell.at(index / 2) = index % 2 == 0 ? 0 : settings.axes[index / 2].cells - 1;
  const double at = settings.law(index).event(settings.grid(), index, cell, 0).place.at(index / 2);
  EventBox box = body_box(settings);
  box.at(index / 2) = {at, at};
  add_surface(settings, settings.walls.at(index), settings.wall_key(index), box, loads);
}

}  // namespace

EventBox body_box(const Settings& settings) {
  return box_of_cells(settings, all_cells(settings));
}

std::vector<Load> varying_loads(const Settings& settings) {
  std::vector<Load> loads;
  add_sources(settings, loads);
  for (int wall = 0; wall < 2 * settings.dimensions(); ++wall) add_wall(settings, wall, loads);
  const std::size_t before = loads.size();
  for (int number = 1; number <= std::ssize(settings.regions); ++number)
    add_surface(settings, settings.regions[number - 1].surface, settings.surface_key(number),
                body_box(settings), loads);
  for (std::size_t k = before; k < loads.size(); ++k) loads[k].is_on_a_void = true;
  std::erase_if(loads,
                [](const Load& load) { return !load.term.uses_space() && !load.term.uses_time(); });
  return loads;
}

RegionShapes::RegionShapes(const Settings& settings)
    : settings_(settings), conditions_{Term{Op::constant, 1}}, cells_{all_cells(settings)} {
  for (const Region& region : settings.regions) {
    conditions_.push_back(settings.term(region.where));
    cells_.push_back(settings.has_only_wheres() ? shrink_to_condition(settings, conditions_.back())
                                                : all_cells(settings));
  }
}

EventBox RegionShapes::box_around(std::size_t material) const {
  return box_of_cells(settings_, cells_[material]);
}

Term RegionShapes::piecewise(std::size_t near,
                             const std::function<Term(std::size_t)>& value) const {
  Term term = value(0);
  for (std::size_t material = 1; material < conditions_.size(); ++material) {
    if (!share_cells(cells_[material], cells_[near])) continue;
    Term own = value(material);
    if (term.op == Op::constant && own.op == Op::constant && own.value == term.value) continue;
    term = term_where(conditions_[material], std::move(own), std::move(term));
  }
  return term;
}

Term RegionShapes::indicator(std::size_t material) const {
  return piecewise(material, [&](std::size_t other) {
    return Term{Op::constant, other == material ? 1.0 : 0.0};
  });
}

}  // namespace laplace::heat
