// The CutCells of a problem, if it has any, in a backend's memory.
#pragma once

#include "sim/heat/general/cell_values.hpp"
#include "sim/heat/general/shape_view.hpp"
#include "sim/heat/shape/cut_cells.hpp"

namespace laplace::heat {

class DeviceShape {
 public:
  DeviceShape(const AnyBackend& backend, const Settings& settings)
      : view_{settings.grid().spacing} {
    if (!settings.cut_cells) return;
    const CutCells& cells = *settings.cut_cells;
    const auto upload = [&](const std::vector<double>& values) {
      return arrays_.emplace_back(backend, values).data();
    };
    view_.volumes = upload(cells.volumes);
    view_.weights = upload(cells.weights);
    std::ranges::transform(cells.areas, view_.areas.begin(), upload);
    std::ranges::transform(cells.lengths, view_.lengths.begin(), upload);
    std::ranges::transform(cells.contacts, view_.contacts.begin(), upload);
    patches_ = {backend, cells.patches};
    first_patches_ = {backend, cells.first_patches};
    members_ = {backend, cells.members};
    first_members_ = {backend, cells.first_members};
    view_.patches = patches_.data();
    view_.first_patches = first_patches_.data();
  }

  const ShapeView& view() const { return view_; }

  void merge_groups(CellValues& values) const {
    if (members_.empty()) return;
    values.backend().for_each(
        first_members_.size() - 1,
        MergeGroup{members_.data(), first_members_.data(), view_.weights, values.data()});
  }

 private:
  std::vector<CellValues> arrays_;
  DeviceArray<SurfacePatch> patches_;
  DeviceArray<int> first_patches_, members_, first_members_;
  ShapeView view_;
};

}  // namespace laplace::heat
