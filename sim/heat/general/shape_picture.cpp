#include "sim/heat/general/shape_picture.hpp"

#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {

ShapePicture::ShapePicture(const AnyBackend& backend, const Settings& settings)
    : cells_(settings.cells()), solid_(backend, settings.cut_cells->solid) {
  const int most = settings.dimensions() < 3 ? 1024 : 160;
  for (int number = 0; number < 3; ++number) {
    const Axis axis = settings.axis(number);
    std::vector<int> cells(axis.is_graded() ? most : std::min(axis.cells, most));
    const Axis texels{static_cast<int>(cells.size()), axis.size, axis.origin};
    for (int k = 0; k < texels.cells; ++k) cells[k] = axis.cell_at(texels.centre(k));
    under_.at(number) = {backend, cells};
  }
}

void ShapePicture::draw(Frame& frame, const CellValues& values, const Summary& range) const {
  const GridLayout layout{under_[0].size(), under_[1].size(), under_[2].size(), range.min,
                          range.max};
  frame.layout = layout;
  values.backend().fill_frame(frame, layout.width * layout.height * layout.depth,
                              DrawShapeTexel{cells_,
                                             {under_[0].data(), under_[1].data(), under_[2].data()},
                                             values.data(),
                                             solid_.data(),
                                             layout});
}

Stroke in_cells(Stroke stroke, const Settings& settings) {
  const auto move = [&](double& share, const Axis& axis) {
    if (axis.is_graded())
      share = (axis.cell_at(axis.origin + share * axis.size) + 0.5) / axis.cells;
  };
  for (double* x : {&stroke.from_x, &stroke.to_x}) move(*x, settings.axis(0));
  for (double* y : {&stroke.from_y, &stroke.to_y}) move(*y, settings.axis(1));
  return stroke;
}

}  // namespace laplace::heat
