// A difference between two centroids is not one along the axis, so heat would run too easily beside
// a slanted surface. Where little crosses that surface, the temperature can be continued past it to
// the cell's centre. Flow along the surface is then of second order.
#include "sim/core/expr/interval.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {

void centre_slanted_cells(Cutting& cutting) {
  constexpr double highest_biot_number = 0.25;
  const Settings& settings = cutting.settings;
  const CutCells& cells = cutting.cells;
  std::vector<Term> coefficients;
  for (const Region& region : settings.regions)
    coefficients.push_back(settings.term(region.surface.coefficient));
  const auto lets_little_cross = [&](const SurfacePatch& patch) {
    const WallKind kind = settings.regions[patch.region - 1].surface.kind;
    if (kind != WallKind::convection) return kind == WallKind::flux;
    const int axis = patch.wall / 2;
    return evaluate(coefficients[patch.region - 1], {patch.place}) *
               settings.axes[axis].width(cutting.cell_of(patch.cell)[axis]) <
           highest_biot_number * cutting.material_in(patch.cell).conductivity.at(axis);
  };
  bool has_moved = false;
  for (int i = 0; i < cutting.lattice.size(); ++i) {
    const std::span own(cells.patches.begin() + cells.first_patches[i],
                        cells.patches.begin() + cells.first_patches[i + 1]);
    if (std::ranges::none_of(own, &SurfacePatch::is_slanted) ||
        !std::ranges::all_of(own, lets_little_cross))
      continue;
    has_moved = true;
    for (int axis = 0; axis < settings.dimensions(); ++axis)
      cutting.nodes[i][axis] = settings.axes[axis].centre(cutting.cell_of(i)[axis]);
  }
  if (has_moved) link_cells(cutting);
}

}  // namespace laplace::heat
