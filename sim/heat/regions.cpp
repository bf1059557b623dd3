#include "sim/heat/regions.hpp"

#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/heat/field.hpp"

namespace laplace::heat {
namespace {

Surroundings look_around(const RegionMap& map, const Grid& grid, const Cell& cell) {
  Surroundings found{map.at(cell)};
  for (int wall = 0; wall < most_walls; ++wall) {
    const int axis = wall / 2;
    const int count = grid.cells[axis];
    Cell next = cell;
    next[axis] += wall % 2 == 0 ? -1 : 1;
    if (axis >= grid.dimensions || (grid.wraps[axis] && count == 1)) {
      found.beyond[wall] = Surroundings::nothing;
    } else if (next[axis] >= 0 && next[axis] < count) {
      found.beyond[wall] = map.at(next);
    } else {
      next[axis] = count - 1 - cell[axis];
      found.beyond[wall] = grid.wraps[axis] ? std::int16_t{map.at(next)} : Surroundings::wall;
    }
  }
  return found;
}

}  // namespace

void set_regions(Settings& settings, std::vector<std::uint8_t> numbers) {
  if (const std::size_t highest = std::ranges::max(numbers); highest > settings.regions.size()) {
    throw InputError(
        fmt::format("heat.regions_file has cells in region {}, and the scene has {} regions",
                    highest, settings.regions.size()));
  }
  const Grid grid = settings.grid();
  const auto map = std::make_shared<RegionMap>(RegionMap{grid.cells, std::move(numbers)});
  Surroundings last{Surroundings::nothing};
  for (int row = 0; row < grid.rows(); ++row) {
    for (Cell cell = grid.cell_in_row(0, row); cell[0] < grid.cells[0]; ++cell[0]) {
      const Surroundings found = look_around(*map, grid, cell);
      if (found != last) map->surroundings.insert(last = found);
    }
  }
  settings.region_map = map;
}

void locate_regions(Settings& settings, int threads) {
  if (settings.regions.empty()) return;
  std::vector<Formula> conditions;
  for (const Region& region : settings.regions) conditions.push_back(region.where);
  std::vector<std::uint8_t> numbers(settings.cell_count());
  std::atomic<std::size_t> broken = 0;
  for_each_centre(settings, conditions, threads,
                  [&](std::size_t index, const Event& at, std::vector<Expression>& where) {
                    for (std::size_t number = where.size(); number > 0 && numbers[index] == 0;
                         --number) {
                      const double truth = where[number - 1](at);
                      if (std::isnan(truth)) broken = number;
                      if (truth != 0) numbers[index] = static_cast<std::uint8_t>(number);
                    }
                  });
  if (broken > 0)
    throw InputError(
        fmt::format("heat.regions.{}.where is not a number in some cells", broken - 1));
  set_regions(settings, std::move(numbers));

  const auto& found = settings.region_map->surroundings;
  for (std::size_t k = 0; k < conditions.size(); ++k) {
    if (conditions[k] != Formula(0.0) &&
        std::ranges::count(found, k + 1, &Surroundings::own) == 0) {
      warn(fmt::format(
          "heat.regions.{} has no cells: it holds no cell's centre, or later regions cover it", k));
    }
  }
}

void refit_regions(Settings& settings, int threads) {
  if (settings.regions_file.empty()) return locate_regions(settings, threads);
  const RegionMap& old = *settings.region_map;
  const Grid grid = settings.grid();
  std::vector<std::uint8_t> numbers;
  for (int row = 0; row < grid.rows(); ++row) {
    for (int x = 0; x < grid.cells[0]; ++x) {
      Cell cell = grid.cell_in_row(x, row);
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] = static_cast<int>((cell[axis] + 0.5) * old.cells[axis] / grid.cells[axis]);
      numbers.push_back(old.at(cell));
    }
  }
  set_regions(settings, std::move(numbers));
}

}  // namespace laplace::heat
