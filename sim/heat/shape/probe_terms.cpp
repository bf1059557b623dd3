// A probe takes the cells that touch it, or failing those the nearest of its own material. From
// each node, the temperature goes on along each axis as the flow through that side says.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/heat/problem/walls.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

class ProbePlacer {
 public:
  ProbePlacer(const Cutting& cutting, const Probe& probe)
      : cutting_(cutting), settings_(cutting.settings), at_(probe.at) {}

  std::vector<int> choose_cells() const {
    const std::vector<Stretch> stretches = cutting_.lines.cast(0, at_);
    const int region = stretches[Line{.stretches = stretches}.stretch_from(at_[0], 1)].region;
    const std::vector<int> touching = solid_cells_within(1e-6);
    const auto is_its_own = [&](int i) { return cutting_.cells.owners[i] == region; };
    if (touching.size() > 1 ||
        (touching.size() == 1 && (settings_.contacts.empty() || is_its_own(touching[0]))))
      return touching;
    std::vector<int> near = solid_cells_within(touching.empty() ? 0.5 : 1);
    if (std::ranges::any_of(near, is_its_own)) std::erase_if(near, std::not_fn(is_its_own));
    if (near.empty()) return near;
    return {std::ranges::min(near, {}, [&](int i) {
      const Coordinates& node = cutting_.cells.nodes[i];
      return std::hypot(node[0] - at_[0], node[1] - at_[1], node[2] - at_[2]);
    })};
  }

  ProbeTerm term_of(int i) const {
    const Coordinates& node = cutting_.cells.nodes[i];
    const UsualMaterial& material = cutting_.material_in(i);
    ProbeTerm term{i, material.mean_conductivity(), {}};
    for (int axis = 0; axis < settings_.dimensions(); ++axis) {
      const int direction = at_.at(axis) > node.at(axis) ? 1 : -1;
      double length = std::abs(at_.at(axis) - node.at(axis));
      const std::vector<Stretch> stretches = cutting_.lines.cast(axis, node);
      const Line line{.axis = axis, .stretches = stretches};
      if (!cutting_.is_void(stretches[line.stretch_from(node.at(axis), direction)].region) &&
          settings_.contacts.empty()) {
        const double way =
            cutting_.resistance(line, node.at(axis), direction, length, i).of_materials;
        if (std::isfinite(way)) length = way * material.conductivity.at(axis);
      }
      term.lengths.at(2 * axis + (direction + 1) / 2) = length;
    }
    return term;
  }

 private:
  // So many cells' widths.
  std::vector<int> solid_cells_within(double reach) const {
    std::array<Range, 3> box{Range{0, 1}, {0, 1}, {0, 1}};
    for (int axis = 0; axis < settings_.dimensions(); ++axis) {
      const Axis& along = settings_.axes[axis];
      const double distance = reach * along.width(along.cell_at(at_.at(axis)));
      box.at(axis) = {along.cell_at(at_.at(axis) - distance),
                      along.cell_at(at_.at(axis) + distance) + 1};
    }
    std::vector<int> found;
    for (int z = box[2].begin; z < box[2].end; ++z) {
      for (int y = box[1].begin; y < box[1].end; ++y) {
        for (int x = box[0].begin; x < box[0].end; ++x) {
          if (const int i = cutting_.lattice.index({x, y, z}); cutting_.cells.volumes[i] > 0)
            found.push_back(i);
        }
      }
    }
    return found;
  }

  const Cutting& cutting_;
  const Settings& settings_;
  Coordinates at_;
};

}  // namespace

void place_probes(Cutting& cutting) {
  for (const Probe& probe : cutting.settings.probes) {
    const ProbePlacer placer(cutting, probe);
    std::vector<ProbeTerm>& terms = cutting.cells.probes.emplace_back();
    double total = 0;
    for (const int i : placer.choose_cells()) total += terms.emplace_back(placer.term_of(i)).weight;
    for (ProbeTerm& term : terms) term.weight /= total;
    if (terms.empty())
      throw InputError(fmt::format("the probe '{}' is in a void, at {}", probe.name,
                                   describe_place({probe.at}, cutting.lattice.dimensions)));
  }
}

}  // namespace laplace::heat
