// What a user should hear of a shape before it is solved.
#include <atomic>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/messages.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

constexpr double worrying_share = 0.1;

std::string_view remedy(const Region& region) {
  return region.box ? R"(Use more cells, or grading = "auto")" : "Use more cells";
}

// A cell has one temperature, so heat that is made in another's cell skips the resistance of a
// contact, or that of its own poor conductor.
void warn_of_skipped_resistance(const Cutting& cutting, int region) {
  const Settings& settings = cutting.settings;
  if (settings.expression(settings.sources()[region]).term().is_zero()) return;
  const RegionPart& part = cutting.cells.border_parts[region];
  const double conductivity = cutting.materials[region].mean_conductivity();
  double beyond = 0;
  for (std::size_t k = 0; k < part.cells.size(); ++k) {
    const int owner = cutting.cells.owners[part.cells[k]];
    if (cutting.contact(region, owner) > 0 ||
        cutting.materials[owner].mean_conductivity() > 10 * conductivity)
      beyond += part.volumes[k];
  }
  const double share = beyond * cutting.cell_volume / cutting.cells.region_volumes[region];
  if (share > worrying_share)
    warn(fmt::format(
        "the cells are too coarse for {}: {:.0f}% of its heat is made in cells of another region, "
        "and skips the resistance on the way there. {}",
        settings.region_key(region), 100 * share, remedy(settings.regions[region - 1])));
}

std::string describe_span(const Box& box) {
  return fmt::format("from {} to {}", describe_place({box[0]}, 3), describe_place({box[1]}, 3));
}

// One in the wrong unit is far larger or smaller than the grid, or misses it.
void check_mesh_size(const Settings& settings, int number) {
  const Region& region = settings.regions[number - 1];
  if (!region.triangles) return;
  Box mesh{{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}}};
  for (std::size_t k = 0; k < region.triangles->size(); ++k) {
    const double place = region.scale * (*region.triangles)[k];
    mesh[0][k % 3] = std::min(mesh[0][k % 3], place);
    mesh[1][k % 3] = std::max(mesh[1][k % 3], place);
  }
  Box grid{};
  bool misses = false;
  bool is_huge = true;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = settings.axes[axis];
    grid[0][axis] = along.origin;
    grid[1][axis] = along.origin + along.size;
    misses = misses || mesh[1][axis] <= grid[0][axis] || mesh[0][axis] >= grid[1][axis];
    is_huge = is_huge && mesh[1][axis] - mesh[0][axis] > 20 * along.size;
  }
  if (misses || is_huge)
    warn(fmt::format("the mesh of {} reaches {}, and the grid {}: look at its `scale`",
                     settings.region_key(number), describe_span(mesh), describe_span(grid)));
}

// Of the lines that pass through each void, the share that enter and leave it in one cell. A
// crack counts for more, since a line seldom just grazes a round void so.
std::vector<double> find_thin_gaps(const Cutting& cutting) {
  std::vector<std::atomic<std::int64_t>> all(cutting.materials.size());
  std::vector<std::atomic<std::int64_t>> thin(all.size());
  for (int axis = 0; axis < cutting.lattice.dimensions; ++axis) {
    const Axis& along = cutting.settings.axes[axis];
    cutting.for_each_row(axis, [&](const Cell& /*first*/, std::span<const int> /*places*/,
                                   std::span<const Line> lines) {
      const std::span stretches = lines[lines.size() / 2].stretches;
      for (std::size_t k = 0; k < stretches.size(); ++k) {
        if (!cutting.is_void(stretches[k].region)) continue;
        ++all[stretches[k].region];
        if (k == 0 || k + 1 == stretches.size() || cutting.is_void(stretches[k - 1].region) ||
            cutting.is_void(stretches[k + 1].region))
          continue;
        const int cell = along.cell_at((stretches[k].begin + stretches[k + 1].begin) / 2);
        if (stretches[k].begin > along.edge(cell) && stretches[k + 1].begin < along.edge(cell + 1))
          thin[stretches[k].region] +=
              stretches[k + 1].begin - stretches[k].begin < 0.01 * along.width(cell) ? 20 : 1;
      }
    });
  }
  std::vector<double> shares(all.size());
  for (std::size_t k = 0; k < all.size(); ++k)
    shares[k] = static_cast<double>(thin[k]) / std::max(static_cast<double>(all[k]), 1.0);
  return shares;
}

bool sets_temperature(const Wall& wall, const Settings& settings) {
  if (wall.kind == WallKind::convection) return wall.emissivity || wall.coefficient != Formula(0.0);
  return wall.kind == WallKind::temperature || settings.expression(wall.value).term().uses_state();
}

// The cells whose walls, surfaces or sources depend on the temperature, some more than once.
std::vector<int> find_anchors(const Cutting& cutting, const Settings& settings) {
  std::vector<int> anchors;
  std::vector<bool> surface_anchors{false};
  for (const Region& region : settings.regions)
    surface_anchors.push_back(sets_temperature(region.surface, settings));
  for (const SurfacePatch& patch : cutting.cells.patches) {
    if (surface_anchors[patch.region]) anchors.push_back(patch.cell);
  }
  for (int number = 0; number < std::ssize(cutting.materials); ++number) {
    if (settings.expression(settings.sources()[number]).term().uses_state())
      std::ranges::copy(cutting.cells.part(number).cells, std::back_inserter(anchors));
  }
  const Grid grid = settings.grid();
  for (int wall = 0; wall < 2 * grid.dimensions; ++wall) {
    if (!sets_temperature(settings.walls.at(wall), settings)) continue;
    for (std::int64_t face = 0; face < grid.faces(wall / 2); ++face) {
      const int i = cutting.lattice.index(grid.cell_at(wall, face));
      if (cutting.cells.shape(i).areas.at(wall) > 0) anchors.push_back(i);
    }
  }
  return anchors;
}

// It goes along x a whole run of cells at a time, which keeps to the cache.
std::vector<std::uint8_t> spread(const Cutting& cutting, std::vector<int> pending) {
  const Lattice& lattice = cutting.lattice;
  const CutCells& cells = cutting.cells;
  std::vector<std::uint8_t> are_reached(lattice.size());
  while (!pending.empty()) {
    int i = pending.back();
    pending.pop_back();
    if (are_reached[i] == 1) continue;
    Cell cell = cutting.lattice.cell_of(i);
    for (; cell[0] > 0 && cells.shape(i).areas[0] > 0; --cell[0]) --i;
    for (bool goes_on = true; goes_on; ++cell[0], ++i) {
      const CellShape& shape = cells.shape(i);
      are_reached[i] = 1;
      goes_on = cell[0] + 1 < lattice.cells[0] && shape.areas[1] > 0;
      for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
        const int j = lattice.beyond(wall, i, cell[wall / 2]);
        if (j < 0 || shape.areas[wall] == 0 || are_reached[j] == 1 || (wall == 1 && goes_on))
          continue;
        // Two whole cells are joined to those before them, so that run is noted already.
        if (wall < 2 || cell[0] == 0 || cutting.number(i) != whole_shape ||
            cutting.number(j) != whole_shape)
          pending.push_back(j);
      }
    }
  }
  return are_reached;
}

}  // namespace

void check_regions(const Cutting& cutting) {
  const Settings& settings = cutting.settings;
  for (int number = 1; number <= std::ssize(settings.regions); ++number)
    check_mesh_size(settings, number);
  if (cutting.cells.solid_volume == 0)
    throw InputError("nothing is solid: the voids cover the whole grid");
  const std::vector<double> thin_gaps = find_thin_gaps(cutting);
  for (int number = 1; number <= std::ssize(settings.regions); ++number) {
    if (thin_gaps[number] > worrying_share)
      warn(
          fmt::format("the cells are too coarse for {}: it has gaps within one cell, whose two "
                      "sides then share a temperature. {}",
                      settings.region_key(number), remedy(settings.regions[number - 1])));
    if (cutting.cells.region_volumes[number] > 0) {
      warn_of_skipped_resistance(cutting, number);
      continue;
    }
    const std::string text = settings.region_key(number) +
                             " fills no part of the grid: it is outside, or later regions cover it";
    if (settings.regions[number - 1].power)
      throw InputError(text + ", so its power has nowhere to go");
    warn(text);
  }
}

void require_anchors(const Cutting& cutting) {
  for (const Settings& settings : cutting.by_field) {
    const std::vector<std::uint8_t> are_anchored = spread(cutting, find_anchors(cutting, settings));
    for (int i = 0; i < cutting.lattice.size(); ++i) {
      if (are_anchored[i] == 1 || cutting.cells.shape(i).volume == 0) continue;
      throw InputError(fmt::format(
          "there is no one steady state, since nothing sets {} of the part of {} at {}: "
          "give a wall or a void that it touches a temperature, convection or an emissivity",
          settings.own_field ? "the " + settings.fields[*settings.own_field].name
                             : "the temperature",
          settings.region_key(cutting.cells.owners[i]),
          describe_place({cutting.cells.place(i, cutting.centre(i))}, settings.dimensions())));
    }
  }
}

}  // namespace laplace::heat
