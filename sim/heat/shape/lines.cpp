#include "sim/heat/shape/lines.hpp"

#include <numbers>

#include "sim/core/error.hpp"
#include "sim/core/parallel.hpp"

namespace laplace::heat {
namespace {

// Of a cell: a border that is nearer to a face is on it. A mesh has only a float's digits.
constexpr double negligible_share = 1e-5;

std::array<int, 2> axes_across(int axis) {
  return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
}

Stretch stretch_at(double place, const Coordinates& normal, int region) {
  return {
      place,
      {static_cast<float>(normal[0]), static_cast<float>(normal[1]), static_cast<float>(normal[2])},
      region};
}

// Files keep six or seven digits of a corner.
double find_mesh_rounding(const Settings& settings) {
  double rounding = 0;
  for (const Axis& axis : settings.axes)
    rounding = std::max({rounding, 1e-5 * axis.size, 1e-6 * std::abs(axis.origin)});
  return std::ranges::all_of(settings.regions, [](const Region& own) { return own.mesh.empty(); })
             ? 0
             : rounding;
}

}  // namespace

double Line::area_at(double place) const {
  const double radius = axis == 0 ? place : through[0];
  if (symmetry == Symmetry::cartesian) return section;
  return section * 2 * std::numbers::pi * radius *
         (symmetry == Symmetry::spherical ? 2 * radius : 1);
}

// Simpson's rule is exact for it.
double Line::volume(double from, double to) const {
  if (symmetry == Symmetry::cartesian) return (to - from) * section;
  return (to - from) * (area_at(from) + 4 * area_at((from + to) / 2) + area_at(to)) / 6;
}

int Line::stretch_from(double place, int direction) const {
  const auto past = direction > 0 ? std::ranges::upper_bound(stretches, place, {}, &Stretch::begin)
                                  : std::ranges::lower_bound(stretches, place, {}, &Stretch::begin);
  return std::max(static_cast<int>(past - stretches.begin()) - 1, 0);
}

Lines::Lines(const Settings& settings, int threads)
    : settings_(settings), threads_(threads), mesh_rounding_(find_mesh_rounding(settings)) {
  for (int number = 1; number <= std::ssize(settings.regions); ++number)
    outlines_.push_back(make_outline(settings, number));
  for (int axis = 0; axis < 3; ++axis) strips_.at(axis) = make_strips(axis);
  for (int axis = 0; axis < settings.dimensions(); ++axis) {
    const std::array across = axes_across(axis);
    const std::vector<Strip>& inner = strips_.at(across[0]).all;
    const std::vector<Strip>& outer = strips_.at(across[1]).all;
    std::vector<std::vector<Stretch>>& lines = lines_.at(axis);
    lines.resize(inner.size() * outer.size());
    // Bands take every so many lines, since the work is where the borders are.
    std::vector<std::pair<std::size_t, std::string>> faults(threads, {lines.size(), ""});
    parallel_for(threads, threads, [&](std::int64_t band) {
      for (std::size_t k = band; k < lines.size(); k += threads) {
        Coordinates through{};
        through.at(across[0]) = inner[k % inner.size()].middle;
        through.at(across[1]) = outer[k / inner.size()].middle;
        try {
          lines[k] = cast(axis, through);
        } catch (const InputError& error) {
          faults[band] = {k, error.what()};
          return;
        }
      }
    });
    if (const std::string fault = std::ranges::min(faults).second; !fault.empty())
      throw InputError(fault);
  }
}

Lines::Strips Lines::make_strips(int axis) const {
  if (axis >= settings_.dimensions()) return {{{0, 1}}, {0, 1}};
  const Axis& along = settings_.axes[axis];
  int parts = 1;
  if (std::ranges::any_of(outlines_, &Outline::is_curved))
    parts = settings_.dimensions() == 2 ? 16 : (settings_.cell_count() > 20'000'000 ? 2 : 4);
  std::vector<double> cuts;
  for (const auto& outline : outlines_) {
    for (const double plane : outline->planes(axis)) cuts.push_back(snap(axis, plane));
  }
  std::ranges::sort(cuts);
  Strips strips;
  for (int cell = 0; cell < along.cells; ++cell) {
    strips.first.push_back(static_cast<int>(strips.all.size()));
    std::vector<double> ends(std::ranges::upper_bound(cuts, along.edge(cell)),
                             std::ranges::upper_bound(cuts, along.edge(cell + 1)));
    for (int part = 1; part < parts; ++part)
      ends.push_back(along.edge(cell) + along.width(cell) * part / parts);
    ends.push_back(along.edge(cell + 1));
    std::ranges::sort(ends);
    double begin = along.edge(cell);
    for (const double end : ends) {
      if (end - begin < 1e-9 * along.width(cell)) continue;
      strips.all.push_back({(begin + end) / 2, end - begin});
      begin = end;
    }
  }
  strips.first.push_back(static_cast<int>(strips.all.size()));
  return strips;
}

double Lines::snap(int axis, double place) const {
  const Axis& along = settings_.axes[axis];
  place = std::clamp(place, along.edge(0), along.edge(along.cells));
  const int cell = along.cell_at(place);
  for (const int face : {cell, cell + 1}) {
    if (std::abs(place - along.edge(face)) <= negligible_share * along.width(cell))
      return along.edge(face);
  }
  return place;
}

void Lines::cover(std::vector<Stretch>& line, int axis, const Crossing& entry, const Crossing& exit,
                  int region) const {
  const Axis& along = settings_.axes[axis];
  const auto place_of = [&](const Crossing& crossing) {
    const double place = snap(axis, crossing.at);
    // Two regions that share a border leave no gap.
    const double width = along.width(along.cell_at(place));
    const double rounding = mesh_rounding_ / std::max(std::abs(crossing.normal[axis]), 0.05);
    for (const Stretch& other : line) {
      if (std::abs(other.begin - place) <=
          std::clamp(rounding, 0.1 * negligible_share * width, 0.1 * width))
        return other.begin;
    }
    return place;
  };
  const double begin = place_of(entry);
  const double end = place_of(exit);
  if (begin >= end) return;
  const auto first = std::ranges::lower_bound(line, begin, {}, &Stretch::begin);
  const auto past = std::ranges::upper_bound(line, end, {}, &Stretch::begin);
  const int after = past[-1].region;
  const auto at = line.insert(line.erase(first, past), stretch_at(begin, entry.normal, region));
  if (end < along.edge(along.cells)) line.insert(at + 1, stretch_at(end, exit.normal, after));
}

std::vector<Stretch> Lines::cast(int axis, const Coordinates& through) const {
  std::vector<Stretch> line{{settings_.axes[axis].edge(0), {}, 0}};
  std::vector<Crossing> found;
  for (int number = 1; number <= std::ssize(outlines_); ++number) {
    found.clear();
    outlines_[number - 1]->cross(axis, through, found);
    for (std::size_t k = 0; k + 1 < found.size(); k += 2)
      cover(line, axis, found[k], found[k + 1], number);
  }
  line.erase(std::ranges::unique(line, {}, &Stretch::region).begin(), line.end());
  return line;
}

void Lines::for_each_row(
    int axis, const std::function<void(const Cell&, std::span<const Line>)>& visit) const {
  const std::array across = axes_across(axis);
  const Strips& inner = strips_.at(across[0]);
  const Strips& outer = strips_.at(across[1]);
  const Grid grid = settings_.grid();
  // The threads take turns, since the work is where the borders are.
  constexpr int turn = 16;
  const int threads = all_threads_or_one(16 * grid.count(), threads_);
  parallel_for(threads, threads, [&](std::int64_t band) {
    std::vector<Line> lines;
    for (std::int64_t row = 0; row < grid.faces(axis); ++row) {
      if (row / turn % threads != band) continue;
      const Cell first = grid.cell_at(2 * axis, row);
      lines.clear();
      for (int j = outer.first[first[across[1]]]; j < outer.first[first[across[1]] + 1]; ++j) {
        for (int i = inner.first[first[across[0]]]; i < inner.first[first[across[0]] + 1]; ++i) {
          Line& line = lines.emplace_back(Line{axis,
                                               settings_.symmetry,
                                               {},
                                               inner.all[i].width * outer.all[j].width,
                                               lines_.at(axis)[i + inner.all.size() * j]});
          line.through.at(across[0]) = inner.all[i].middle;
          line.through.at(across[1]) = outer.all[j].middle;
          line.widths.at(across[0]) = inner.all[i].width;
          line.widths.at(across[1]) = outer.all[j].width;
        }
      }
      visit(first, lines);
    }
  });
}

}  // namespace laplace::heat
