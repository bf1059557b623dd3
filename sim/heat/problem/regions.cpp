#include "sim/heat/problem/regions.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/problem/field.hpp"
#include "sim/heat/problem/slabs.hpp"
#include "sim/heat/sampling/loads.hpp"
#include "sim/heat/shape/cut_cells.hpp"
#include "sim/heat/shape/grading.hpp"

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

std::size_t layer_size(const Settings& settings) {
  return settings.cell_count() / settings.layers();
}

// Widens the slab's numbers by the neighbours', and returns the layers that they then cover.
Range add_halos(std::vector<std::uint8_t>& numbers, const Settings& settings, const Ranks& ranks) {
  const int depth = deepest_halo(settings, ranks.count());
  const std::size_t size = depth * layer_size(settings);
  Range layers = own_layers(settings, ranks.share());
  std::array<std::vector<std::uint8_t>, 2> halos;
  std::vector<Outgoing> outgoing;
  std::vector<Incoming> incoming;
  for (const Neighbour& neighbour : find_neighbours(settings, ranks.share())) {
    const bool is_below = neighbour.side == 0;
    const auto own = std::as_bytes(std::span(numbers));
    halos.at(neighbour.side).resize(size);
    outgoing.push_back(neighbour.gets(is_below ? own.first(size) : own.last(size)));
    incoming.push_back(
        neighbour.gives(std::as_writable_bytes(std::span(halos.at(neighbour.side)))));
    (is_below ? layers.begin : layers.end) += is_below ? -depth : depth;
  }
  ranks.exchange(outgoing, incoming, [] {});
  numbers.insert(numbers.begin(), halos[0].begin(), halos[0].end());
  numbers.insert(numbers.end(), halos[1].begin(), halos[1].end());
  return layers;
}

// `layers` counts from the map's first.
std::set<Surroundings> survey(const RegionMap& map, const Grid& grid, Range layers) {
  const int rows_a_layer = grid.dimensions == 3 ? grid.cells[1] : 1;
  const Range rows = grid.dimensions == 1
                         ? Range{0, 1}
                         : Range{layers.begin * rows_a_layer, layers.end * rows_a_layer};
  std::set<Surroundings> all;
  Surroundings last{Surroundings::nothing};
  for (int row = rows.begin; row < rows.end; ++row) {
    for (Cell cell = grid.cell_in_row(0, row); cell[0] < grid.cells[0]; ++cell[0]) {
      const Surroundings found = look_around(map, grid, cell);
      if (found != last) all.insert(last = found);
    }
  }
  return all;
}

std::set<Surroundings> unite(const std::set<Surroundings>& own, const Ranks& ranks) {
  std::string bytes;
  for (const Surroundings& one : own)
    bytes.append(reinterpret_cast<const char*>(&one), sizeof(one));
  std::set<Surroundings> all;
  for (const std::string& theirs : ranks.gather_texts(bytes)) {
    for (std::size_t at = 0; at < theirs.size(); at += sizeof(Surroundings)) {
      Surroundings one;
      std::memcpy(&one, &theirs[at], sizeof(one));
      all.insert(one);
    }
  }
  return all;
}

// Gives a region those cells of the slab that it holds and no other has yet. Only the cells in
// `around` are tried, so that many small regions cost no more than one large.
void claim_cells(const Settings& settings, const Grid& slab, std::array<Range, 3> around,
                 std::size_t number, int threads, std::vector<std::uint8_t>& numbers) {
  Range& layers = around.at(slab.last_axis());
  layers = {std::clamp(layers.begin - slab.first_layer, 0, slab.layers()),
            std::clamp(layers.end - slab.first_layer, 0, slab.layers())};
  const std::int64_t rows = std::int64_t{around[1].size()} * around[2].size();
  threads = threads_for(rows * around[0].size(), threads);
  std::vector<Expression> copies;
  for (int band = 0; band < threads; ++band)
    copies.emplace_back(settings.regions[number - 1].where, settings.parameters);
  std::atomic<bool> is_broken = false;
  parallel_for(threads, threads, [&](std::int64_t band) {
    for (auto row = rows * band / threads; row < rows * (band + 1) / threads; ++row) {
      const int y = around[1].begin + static_cast<int>(row % around[1].size());
      const int z = around[2].begin + static_cast<int>(row / around[1].size());
      std::uint8_t* owners = &numbers[slab.cells[0] * (y + std::size_t(slab.cells[1]) * z)];
      for (int x = around[0].begin; x < around[0].end; ++x) {
        if (owners[x] != 0) continue;
        const double truth = copies[band]({slab.centre({x, y, z})});
        if (std::isnan(truth)) is_broken = true;
        if (truth != 0) owners[x] = static_cast<std::uint8_t>(number);
      }
    }
  });
  if (is_broken)
    throw InputError(
        fmt::format("heat.regions.{}.where is not a number in some cells", number - 1));
}

}  // namespace

std::vector<std::uint8_t> region_numbers(const Settings& settings, Range layers) {
  const RegionMap& map = *settings.region_map;
  const auto numbers = std::span(map.numbers)
                           .subspan((layers.begin - map.first_layer) * layer_size(settings),
                                    layers.size() * layer_size(settings));
  return {numbers.begin(), numbers.end()};
}

std::vector<int> regions_at(const Settings& settings, const std::vector<Cell>& cells,
                            const Ranks& ranks) {
  std::vector<double> numbers(cells.size());
  for (std::size_t k = 0; settings.region_map && k < cells.size(); ++k) {
    Cell cell = cells[k];
    int& layer = cell.at(settings.last_axis());
    if (!own_layers(settings, ranks.share()).contains(layer)) continue;
    layer -= settings.region_map->first_layer;
    numbers[k] = settings.region_map->at(cell);
  }
  ranks.add_up(numbers);
  return {numbers.begin(), numbers.end()};
}

void set_regions(Settings& settings, std::vector<std::uint8_t> numbers, const Ranks& ranks) {
  if (const std::size_t highest = std::ranges::max(numbers); highest > settings.regions.size()) {
    throw InputError(
        fmt::format("heat.regions_file has cells in region {}, and the scene has {} regions",
                    highest, settings.regions.size()));
  }
  settings.region_map.reset();
  const Range own = own_layers(settings, ranks.share());
  const Range held = add_halos(numbers, settings, ranks);
  const Grid grid = ranks.are_several() ? cut_out(settings, held).grid() : settings.grid();
  RegionMap map{grid.cells, std::move(numbers), {}, held.begin};
  map.surroundings =
      unite(survey(map, grid, {own.begin - held.begin, own.end - held.begin}), ranks);
  settings.region_map = std::make_shared<RegionMap>(std::move(map));
}

void locate_regions(Settings& settings, int threads, const Ranks& ranks) {
  if (settings.is_shaped()) return cut_cells(settings, threads);
  if (settings.regions.empty()) return;
  const Grid slab = own_slab(settings, ranks.share()).grid();
  const RegionShapes shapes(settings);
  std::vector<std::uint8_t> numbers(slab.count());
  for (std::size_t number = settings.regions.size(); number > 0; --number)
    claim_cells(settings, slab, shapes.cells_around(number), number, threads, numbers);
  set_regions(settings, std::move(numbers), ranks);

  const auto& found = settings.region_map->surroundings;
  for (std::size_t k = 0; k < settings.regions.size(); ++k) {
    if (settings.regions[k].where != Formula(0.0) &&
        std::ranges::count(found, k + 1, &Surroundings::own) == 0) {
      warn(fmt::format(
          "heat.regions.{} has no cells: it holds no cell's centre, or later regions cover it", k));
    }
  }
}

std::vector<std::uint8_t> stretch_regions(const RegionMap& old, const Cell& cells) {
  if (cells == old.cells) return old.numbers;
  const Grid grid{.cells = cells};
  std::vector<std::uint8_t> numbers;
  for (int row = 0; row < grid.rows(); ++row) {
    for (int x = 0; x < cells[0]; ++x) {
      Cell cell = grid.cell_in_row(x, row);
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] = static_cast<int>((cell[axis] + 0.5) * old.cells[axis] / cells[axis]);
      numbers.push_back(old.at(cell));
    }
  }
  return numbers;
}

void attach_regions(Field& field, const Settings& settings, const Ranks& ranks) {
  if (settings.labels) {
    field.regions = settings.labels->numbers;
  } else if (settings.region_map && (!settings.regions_file.empty() || settings.stores_regions)) {
    field.regions = region_numbers(settings, own_layers(settings, ranks.share()));
  } else if (settings.stores_regions) {
    field.regions.resize(field.cell_count());
  }
  if (settings.cut_cells && settings.has_voids()) field.solid = settings.cut_cells->solid_shares();
  for (int place = 0; place < std::ssize(settings.regions); ++place) {
    if (const Triangles& mesh = settings.regions[place].triangles) field.meshes[place] = mesh;
  }
}

void refit_regions(Settings& settings, int threads) {
  if (settings.labels)
    settings.labels = std::make_shared<RegionMap>(
        RegionMap{settings.cells(), stretch_regions(*settings.labels, settings.cells())});
  if (settings.is_shaped()) grade_axes(settings);
  if (settings.regions_file.empty() || settings.is_shaped())
    return locate_regions(settings, threads);
  set_regions(settings, stretch_regions(*settings.region_map, settings.cells()));
}

}  // namespace laplace::heat
