#include "sim/heat/shape/outline.hpp"

#include "sim/core/error.hpp"
#include "sim/core/expr/interval.hpp"
#include "sim/heat/problem/regions.hpp"

namespace laplace::heat {
namespace {

class BoxOutline final : public Outline {
 public:
  BoxOutline(const Box& box, int dimensions) : box_(box), dimensions_(dimensions) {}

  void cross(int axis, const Coordinates& through, std::vector<Crossing>& found) const override {
    for (int other = 0; other < dimensions_; ++other) {
      if (other != axis && (through[other] < box_[0][other] || through[other] >= box_[1][other]))
        return;
    }
    for (const auto& corner : box_) found.push_back(square_crossing(axis, corner[axis]));
  }
  std::vector<double> planes(int axis) const override { return {box_[0][axis], box_[1][axis]}; }
  bool is_curved() const override { return false; }

 private:
  Box box_;
  int dimensions_;
};

// Whole cells of some axes.
class VoxelOutline final : public Outline {
 public:
  VoxelOutline(std::array<Axis, 3> axes, std::function<bool(const Cell&)> holds)
      : axes_(std::move(axes)), holds_(std::move(holds)) {}

  void cross(int axis, const Coordinates& through, std::vector<Crossing>& found) const override {
    const Axis& along = axes_.at(axis);
    Cell cell{axes_[0].cell_at(through[0]), axes_[1].cell_at(through[1]),
              axes_[2].cell_at(through[2])};
    bool is_inside = false;
    for (cell[axis] = 0; cell[axis] <= along.cells; ++cell[axis]) {
      if (is_inside == (cell[axis] < along.cells && holds_(cell))) continue;
      is_inside = !is_inside;
      found.push_back(square_crossing(axis, along.edge(cell[axis])));
    }
  }
  std::vector<double> planes(int axis) const override { return axes_.at(axis).all_edges(); }
  bool is_curved() const override { return false; }

 private:
  std::array<Axis, 3> axes_;
  std::function<bool(const Cell&)> holds_;
};

}  // namespace

std::unique_ptr<Outline> make_outline(const Settings& settings, int region_number) {
  const Region& region = settings.regions[region_number - 1];
  if (region.box) return std::make_unique<BoxOutline>(*region.box, settings.dimensions());
  if (!region.mesh.empty()) return make_mesh_outline(settings, region_number);
  std::array axes{settings.axis(0), settings.axis(1), settings.axis(2)};
  if (const RegionMap* labels = settings.labels.get();
      labels != nullptr && (region.label || !settings.has_labels())) {
    for (int axis = 0; axis < 3; ++axis)
      axes.at(axis) = {labels->cells[axis], axes.at(axis).size, axes.at(axis).origin};
    return std::make_unique<VoxelOutline>(
        axes, [=](const Cell& cell) { return labels->at(cell) == region_number; });
  }
  if (settings.integrates(region_number)) return make_formula_outline(settings, region_number);
  return std::make_unique<VoxelOutline>(
      axes, [axes, where = settings.term(region.where),
             key = settings.region_key(region_number)](const Cell& cell) {
        const double truth = evaluate(
            where, {{axes[0].centre(cell[0]), axes[1].centre(cell[1]), axes[2].centre(cell[2])}});
        if (std::isnan(truth))
          throw InputError(key + " has a `where` that is not a number in some cells");
        return truth != 0;
      });
}

}  // namespace laplace::heat
