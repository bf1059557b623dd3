#include "sim/heat/shape/cut_cells.hpp"

#include <numeric>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/heat/general/substance.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

bool sets_temperature(const Wall& wall, const Settings& settings) {
  if (wall.kind == WallKind::convection) return wall.emissivity || wall.coefficient != Formula(0.0);
  return wall.kind == WallKind::temperature || settings.expression(wall.value).term().uses_state();
}

void check_regions(const Cutting& cutting) {
  const Settings& settings = cutting.settings;
  if (std::ranges::max(cutting.cells.volumes) == 0)
    throw InputError("nothing is solid: the voids cover the whole grid");
  for (int number = 1; number <= std::ssize(settings.regions); ++number) {
    if (cutting.cells.parts[number].total > 0) continue;
    const std::string text = settings.region_key(number) +
                             " fills no part of the grid: it is outside, or later regions cover it";
    if (settings.regions[number - 1].power)
      throw InputError(text + ", so its power has nowhere to go");
    warn(text);
  }
}

}  // namespace

Cutting::Cutting(const Settings& given, int threads)
    : settings(given),
      lattice{given.dimensions(), given.cells(), given.grid().wraps},
      cell_volume(given.grid().volume()),
      lines(given, threads),
      hosts(lattice.size()) {
  std::iota(hosts.begin(), hosts.end(), 0);
  for (int number = 0; number <= std::ssize(given.regions); ++number) {
    const Substance substance(given, number);
    materials.push_back(
        {given.is_void(number), substance.first_conductivity, substance.first_capacity});
  }
  const auto count = static_cast<int>(materials.size());
  contacts.resize(materials.size() * materials.size());
  for (const auto& [between, resistance] : given.contacts) {
    for (int one = 0; one < count; ++one) {
      if (given.region_name(one) != between[0]) continue;
      for (int other = 0; other < count; ++other) {
        if (given.region_name(other) == between[1])
          contacts[one * count + other] = contacts[other * count + one] = resistance;
      }
    }
  }
}

// Spreads from the cells whose walls, surfaces or sources depend on the temperature.
void require_anchors(const Cutting& cutting) {
  const Settings& settings = cutting.settings;
  const Lattice& lattice = cutting.lattice;
  const CutCells& cells = cutting.cells;
  std::vector<bool> is_anchored(lattice.size());
  std::vector<int> pending;
  const auto anchor = [&](int i) {
    if (!is_anchored[i]) pending.push_back(i);
    is_anchored[i] = true;
  };
  std::vector<bool> surface_anchors{false};
  for (const Region& region : settings.regions)
    surface_anchors.push_back(sets_temperature(region.surface, settings));
  for (const SurfacePatch& patch : cells.patches) {
    if (surface_anchors[patch.region]) anchor(patch.cell);
  }
  for (std::size_t number = 0; number < cells.parts.size(); ++number) {
    if (settings.expression(settings.sources()[number]).term().uses_state())
      std::ranges::for_each(cells.parts[number].cells, anchor);
  }
  const Grid grid = settings.grid();
  for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
    if (!sets_temperature(settings.walls.at(wall), settings)) continue;
    for (std::int64_t face = 0; face < grid.faces(wall / 2); ++face) {
      if (const int i = lattice.index(grid.cell_at(wall, face)); cells.areas.at(wall)[i] > 0)
        anchor(i);
    }
  }
  while (!pending.empty()) {
    const int i = pending.back();
    pending.pop_back();
    const Cell cell = cutting.cell_of(i);
    for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
      if (const int j = lattice.beyond(wall, i, cell[wall / 2]);
          j >= 0 && cells.areas.at(wall)[i] > 0)
        anchor(j);
    }
  }
  for (int i = 0; i < lattice.size(); ++i) {
    if (is_anchored[i] || cells.volumes[i] == 0) continue;
    throw InputError(fmt::format(
        "there is no one steady state, since nothing sets the temperature of the part of {} at {}: "
        "give a wall or a void that it touches a temperature, convection or an emissivity",
        settings.region_key(cells.owners[i]),
        describe_place({cells.nodes[i]}, lattice.dimensions)));
  }
}

void cut_cells(Settings& settings, int threads) {
  settings.cut_cells.reset();
  Cutting cutting(settings, threads);
  fill_cells(cutting);
  cutting.nodes = cutting.cells.nodes;
  link_cells(cutting);
  centre_slanted_cells(cutting);
  check_regions(cutting);
  if (settings.method == Method::forward_euler) merge_small_cells(cutting);
  if (settings.method == Method::steady) require_anchors(cutting);
  place_probes(cutting);
  if (!settings.regions.empty())
    settings.region_map =
        std::make_shared<RegionMap>(RegionMap{settings.cells(), cutting.cells.owners});
  settings.cut_cells = std::make_shared<CutCells>(std::move(cutting.cells));
}

}  // namespace laplace::heat
