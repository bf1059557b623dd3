// Which region each cell is in.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "sim/device/ranks.hpp"
#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

struct Field;

// A cell's region, and that of what lies beyond each of its faces.
struct Surroundings {
  static constexpr std::int16_t wall = -1;
  static constexpr std::int16_t nothing = -2;  // along a missing axis, or round a ring of one cell

  std::int16_t own = 0;
  std::array<std::int16_t, most_walls> beyond{};

  auto operator<=>(const Surroundings&) const = default;
};

// Where ranks share the grid, each has only its slab and the deepest halos round it.
struct RegionMap {
  Cell cells{};
  std::vector<std::uint8_t> numbers;  // from 1, and 0 for none; row by row, with no gaps
  // The few distinct ones, from which the stability limit follows at once for any materials.
  std::set<Surroundings> surroundings;
  int first_layer = 0;  // which at() counts from

  std::uint8_t at(const Cell& cell) const {
    return numbers[cell[0] + std::size_t(cells[0]) * (cell[1] + std::size_t(cells[1]) * cell[2])];
  }
};

// These set the settings' region_map: from the numbers of the rank's slab, or from each region's
// `where`. They throw InputError for a number that is no region's, and for a `where` that is not
// finite.
void set_regions(Settings& settings, std::vector<std::uint8_t> numbers,
                 const Ranks& ranks = Ranks::alone());
void locate_regions(Settings& settings, int threads, const Ranks& ranks = Ranks::alone());

// Those of some layers that the settings' map has.
std::vector<std::uint8_t> region_numbers(const Settings& settings, Range layers);
// Those of any cells, whichever rank has them. All are 0 where there is no map.
std::vector<int> regions_at(const Settings& settings, const std::vector<Cell>& cells,
                            const Ranks& ranks);

// The same picture on a grid of so many cells.
std::vector<std::uint8_t> stretch_regions(const RegionMap& old, const Cell& cells);
// After a change of size. A map that came from a file keeps its picture.
void refit_regions(Settings& settings, int threads);

// Gives the field what a snapshot holds of them.
void attach_regions(Field& field, const Settings& settings, const Ranks& ranks);

}  // namespace laplace::heat
