#include "sim/heat/general/shape_picture.hpp"

#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {
namespace {

std::vector<TexelPlace> place_texels(const Axis& axis, int most) {
  const Axis texels{axis.is_graded() ? most : std::min(axis.cells, most), axis.size, axis.origin};
  std::vector<TexelPlace> places;
  for (int k = 0; k < texels.cells; ++k) {
    const double at = texels.centre(k);
    const int own = axis.cell_at(at);
    const int other = std::clamp(at > axis.centre(own) ? own + 1 : own - 1, 0, axis.cells - 1);
    const double between = axis.centre(other) - axis.centre(own);
    places.push_back({{own, other}, other == own ? 0 : (at - axis.centre(own)) / between});
  }
  return places;
}

std::vector<int> choose_shown_cells(const Settings& settings) {
  const Cell cells = settings.cells();
  const auto count = static_cast<int>(settings.cell_count());
  std::vector<int> shown(count);
  for (int i = 0; i < count; ++i) shown[i] = settings.cut_cells->shape(i).volume > 0 ? i : -1;
  for (int axis = 0, stride = 1; axis < 3; stride *= cells.at(axis++)) {
    const std::vector<int> before = shown;
    for (int i = 0; i < count; ++i) {
      if (i / stride % cells.at(axis) == 0) continue;
      if (shown[i] < 0) shown[i] = before[i - stride];
      if (shown[i - stride] < 0) shown[i - stride] = before[i];
    }
  }
  return shown;
}

}  // namespace

ShapePicture::ShapePicture(const AnyBackend& backend, const Settings& settings)
    : cells_(settings.cells()), shown_cells_(backend, choose_shown_cells(settings)) {
  for (int axis = 0; axis < 3; ++axis)
    places_.at(axis) = {backend,
                        place_texels(settings.axis(axis), settings.dimensions() < 3 ? 1024 : 128)};
}

void ShapePicture::draw(Frame& frame, const double* values, const Summary& range) const {
  const GridLayout layout{places_[0].size(), places_[1].size(), places_[2].size(), range.min,
                          range.max};
  frame.layout = layout;
  shown_cells_.backend().fill_frame(
      frame, layout.width * layout.height * layout.depth,
      DrawShapeTexel{cells_,
                     {places_[0].data(), places_[1].data(), places_[2].data()},
                     shown_cells_.data(),
                     values,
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
