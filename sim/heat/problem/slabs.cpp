#include "sim/heat/problem/slabs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/regions.hpp"

namespace laplace::heat {
namespace {

// A seam takes two halos' depth from a slab.
constexpr int thinnest_slab = 2;

}  // namespace

void require_slabs(const Settings& settings, int ranks) {
  if (ranks == 1) return;
  if (settings.is_shaped())
    throw InputError(fmt::format("heat with {} does not run on several ranks: start only one",
                                 settings.find_shaping()));
  if (settings.dimensions() == 1) {
    throw InputError("a 1D grid does not run on several ranks: start only one");
  }
  if (settings.awaits_cells || settings.layers() / ranks >= thinnest_slab) return;
  throw InputError(fmt::format(
      "{} ranks are too many for {} cells along {}, since each needs {}: start at most {}", ranks,
      settings.layers(), "xyz"[settings.last_axis()], thinnest_slab,
      std::max(settings.layers() / thinnest_slab, 1)));
}

Range own_layers(const Settings& settings, const Share& share) {
  return share.of({0, settings.layers()});
}

Settings cut_out(const Settings& whole, Range layers) {
  Settings part = whole;
  part.cut = layers;
  const std::size_t axis = whole.last_axis();
  const auto insulate = [&](std::size_t wall) {
    part.walls.at(wall) = {};
    for (CoupledField& field : part.fields) field.walls.at(wall).reset();
  };
  if (whole.is_periodic(axis) || layers.begin > 0) insulate(2 * axis);
  if (whole.is_periodic(axis) || layers.end < whole.layers()) insulate(2 * axis + 1);
  if (whole.region_map) {
    part.region_map = std::make_shared<RegionMap>(
        RegionMap{part.grid().cells, region_numbers(whole, layers), {}, layers.begin});
  }
  return part;
}

Settings own_slab(const Settings& whole, const Share& share) {
  return share.ranks == 1 ? whole : cut_out(whole, own_layers(whole, share));
}

std::vector<Neighbour> find_neighbours(const Settings& settings, const Share& share) {
  const bool is_ring = share.ranks > 1 && settings.is_periodic(settings.last_axis());
  std::vector<Neighbour> neighbours;
  for (const int side : {0, 1}) {
    const int rank = share.rank + 2 * side - 1;
    if (is_ring || Range{0, share.ranks}.contains(rank))
      neighbours.push_back({wrap(rank, share.ranks), side});
  }
  return neighbours;
}

int deepest_halo(const Settings& settings, int ranks) {
  constexpr int deepest = 24;
  // A limited slope reaches two cells, as does a step of Heun's method.
  const int shallowest = settings.beyond_linear.empty() ? 1 : 2;
  // Deeper, the seams would cost more work and memory than the slab.
  return std::clamp(settings.layers() / ranks / 8, shallowest, deepest);
}

}  // namespace laplace::heat
