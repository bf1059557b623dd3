// A difference between two centroids is not one along the axis, so heat would run too easily beside
// a slanted surface. Where little crosses that surface, the temperature can be continued past it to
// the cell's centre. Flow along the surface is then of second order.
#include <atomic>

#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {

void centre_slanted_cells(Cutting& cutting) {
  constexpr double highest_biot_number = 0.25;
  const auto lets_little_cross = [&](const SurfacePatch& patch) {
    const int axis = patch.wall / 2;
    const double width =
        cutting.settings.axes[axis].width(cutting.lattice.cell_of(patch.cell)[axis]);
    return cutting.relative_coefficient(patch) * width < highest_biot_number;
  };
  std::atomic<bool> has_moved = false;
  cutting.for_each_shape([&](int number) {
    const int i = cutting.shaped_cells[number];
    if (std::ranges::none_of(cutting.patches(i), &SurfacePatch::is_slanted) ||
        !std::ranges::all_of(cutting.patches(i), lets_little_cross))
      return;
    if (!has_moved) has_moved = true;
    cutting.nodes[number] = cutting.centre(i);
  });
  if (has_moved) link_cells(cutting);
}

}  // namespace laplace::heat
