#include "sim/heat/shape/cut_cells.hpp"

#include "sim/core/expr/interval.hpp"
#include "sim/core/parallel.hpp"
#include "sim/heat/general/substance.hpp"
#include "sim/heat/problem/regions.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {

RegionPart CutCells::part(int region) const {
  RegionPart all = border_parts[region];
  for (int i = 0; i < std::ssize(owners); ++i) {
    if (owners[i] == region && shape_numbers[i] == whole_shape) all.cells.push_back(i);
  }
  all.volumes.resize(all.cells.size(), 1);
  return all;
}

std::vector<double> CutCells::solid_shares() const {
  std::vector<double> shares(owners.size());
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = shape(i).solid;
  return shares;
}

Cutting::Cutting(const Settings& given, int thread_count)
    : settings(given),
      threads(all_threads_or_one(16 * given.cell_count(), thread_count)),
      lattice{given.dimensions(), given.cells(), given.grid().wraps},
      cell_volume(given.grid().volume()),
      lines(given, thread_count) {
  for (int field = 0; field < given.field_count(); ++field) {
    std::vector<Term>& own = coefficients.emplace_back();
    for (const Region& region : by_field.emplace_back(given.of_field(field)).regions)
      own.push_back(by_field[field].term(region.surface.coefficient));
  }
  for (const CoupledField& field : given.fields)
    diffusivities.push_back(given.term(field.diffusivity));
  for (int number = 0; number <= std::ssize(given.regions); ++number) {
    const Substance substance(by_field[0], number);
    materials.push_back({given.is_void(number), substance.first_conductivity,
                         substance.first_capacity, substance.first_latent_heat});
    cells.capacities.push_back(substance.first_capacity);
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

void Cutting::for_each_row(int axis, const RowVisit& visit) const {
  const Grid grid = settings.grid();
  const Rows& own = rows.at(axis);
  lines.for_each_row(axis, [&](const Cell& first, std::span<const Line> through) {
    const std::int64_t row = grid.face_of(axis, first);
    const std::span places(own.places.begin() + own.first[row],
                           own.places.begin() + own.first[row + 1]);
    if (!places.empty()) visit(first, places, through);
  });
}

void Cutting::for_each_shape(const std::function<void(int)>& visit) const {
  parallel_for(std::ssize(shaped_cells) - first_own_shape, threads,
               [&](int k) { visit(first_own_shape + k); });
}

Coordinates Cutting::centre(int i) const {
  const Cell cell = lattice.cell_of(i);
  Coordinates place{};
  for (int axis = 0; axis < lattice.dimensions; ++axis)
    place[axis] = settings.axes[axis].centre(cell[axis]);
  return place;
}

double Cutting::relative_coefficient(const SurfacePatch& patch) const {
  double most = 0;
  for (std::size_t field = 0; field < by_field.size(); ++field) {
    const WallKind kind = by_field[field].regions[patch.region - 1].surface.kind;
    if (kind == WallKind::temperature) return INFINITY;
    if (kind != WallKind::convection) continue;
    const double conductivity = diffusivities.empty()
                                    ? material_in(patch.cell).conductivity.at(patch.wall / 2)
                                    : evaluate(diffusivities[field], {patch.place});
    most = std::max(most,
                    evaluate(coefficients[field][patch.region - 1], {patch.place}) / conductivity);
  }
  return most;
}

void cut_cells(Settings& settings, int threads) {
  settings.cut_cells.reset();
  Cutting cutting(settings, threads);
  number_shapes(cutting);
  fill_cells(cutting);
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
