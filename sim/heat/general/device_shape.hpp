// The CutCells of a problem, if it has any, in a backend's memory.
#pragma once

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/general/shape_view.hpp"
#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {

class DeviceShape {
 public:
  DeviceShape(const AnyBackend& backend, const Settings& settings)
      : view_{settings.grid().spacing}, size_(static_cast<int>(settings.cell_count())) {
    if (!settings.cut_cells) return;
    const CutCells& cells = *settings.cut_cells;
    numbers_ = {backend, cells.shape_numbers.size() * settings.field_count()};
    for (int first = 0; first < numbers_.size(); first += size_)
      numbers_.write(first, cells.shape_numbers);
    shapes_ = {backend, cells.shapes};
    patches_ = {backend, cells.patches};
    members_ = {backend, cells.members};
    first_members_ = {backend, cells.first_members};
    view_ = {view_.spacing, numbers_.data(), shapes_.data(), patches_.data(), patches_.size()};
  }

  const ShapeView& view() const { return view_; }

  void merge_groups(CellValues& values) const {
    for (int first = 0; first < values.size() && !members_.empty(); first += size_)
      values.backend().for_each(
          first_members_.size() - 1,
          MergeGroup{members_.data(), first_members_.data(), view_, values.data() + first});
  }

  // From amounts in each m³ to those of the cells.
  void weigh_by_volume(CellValues& values) const {
    if (view_.is_cut())
      values.backend().for_each(values.size(), WeighByVolume{view_, values.data()});
  }

 private:
  ShapeView view_;
  int size_;  // of one field
  DeviceArray<CellShape> shapes_;
  DeviceArray<SurfacePatch> patches_;
  DeviceArray<int> numbers_, members_, first_members_;
};

}  // namespace laplace::heat
