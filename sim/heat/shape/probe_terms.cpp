// A probe takes the cells that touch it, or failing those the nearest of its own material. From
// each node, the temperature goes on along each axis as the flow through that side says. At a
// slanted surface those flows are too uneven, and a plane is fitted to the nodes around it instead.
#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/vec3.hpp"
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
      const Coordinates node = cutting_.node(i);
      return std::hypot(node[0] - at_[0], node[1] - at_[1], node[2] - at_[2]);
    })};
  }

  ProbeTerm term_of(int i) const {
    const Coordinates node = cutting_.node(i);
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

  bool is_slanted(int i) const {
    return std::ranges::any_of(cutting_.patches(i), &SurfacePatch::is_slanted);
  }

  // By weighted least squares, to the material of that cell. Empty if the nodes are too few.
  std::vector<ProbeTerm> fit_plane(int own) const {
    const CutCells& cells = cutting_.cells;
    std::vector<ProbeTerm> terms;
    double total = 0;
    Vec3 mean{};
    for (const int i : solid_cells_within(1.5)) {
      if (cells.owners[i] != cells.owners[own]) continue;
      const Vec3 offset = offset_of(i);
      terms.push_back({i, cells.shape(i).volume * std::exp(-dot(offset, offset)), {}});
      total += terms.back().weight;
      mean = mean + terms.back().weight * offset;
    }
    mean = (1 / total) * mean;
    const int dimensions = settings_.dimensions();
    std::array spread{Vec3{}, Vec3{0, dimensions < 2 ? 1.0 : 0, 0},
                      Vec3{0, 0, dimensions < 3 ? 1.0 : 0}};
    for (ProbeTerm& term : terms) {
      term.weight /= total;
      const Vec3 off = offset_of(term.cell) - mean;
      spread = {spread[0] + term.weight * off.x * off, spread[1] + term.weight * off.y * off,
                spread[2] + term.weight * off.z * off};
    }
    const double determinant = dot(spread[0], cross(spread[1], spread[2]));
    const Vec3 lever = (1 / determinant) * (mean.x * cross(spread[1], spread[2]) +
                                            mean.y * cross(spread[2], spread[0]) +
                                            mean.z * cross(spread[0], spread[1]));
    if (!(determinant > 1e-6 && dot(lever, mean) < 16)) return {};
    for (ProbeTerm& term : terms) term.weight *= 1 - dot(lever, offset_of(term.cell) - mean);
    return terms;
  }

 private:
  // Of a node from the probe, in cells' widths.
  Vec3 offset_of(int i) const {
    Coordinates offset{};
    for (int axis = 0; axis < settings_.dimensions(); ++axis) {
      const Axis& along = settings_.axes[axis];
      offset.at(axis) =
          (cutting_.node(i).at(axis) - at_.at(axis)) / along.width(along.cell_at(at_.at(axis)));
    }
    return {offset[0], offset[1], offset[2]};
  }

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
          if (const int i = cutting_.lattice.index({x, y, z}); cutting_.cells.shape(i).volume > 0)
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
    const std::vector<int> chosen = placer.choose_cells();
    if (const auto slanted =
            std::ranges::find_if(chosen, [&](int i) { return placer.is_slanted(i); });
        slanted != chosen.end())
      terms = placer.fit_plane(*slanted);
    if (!terms.empty()) continue;
    double total = 0;
    for (const int i : chosen) total += terms.emplace_back(placer.term_of(i)).weight;
    for (ProbeTerm& term : terms) term.weight /= total;
    if (terms.empty())
      throw InputError(fmt::format("the probe '{}' is in a void, at {}", probe.name,
                                   describe_place({probe.at}, cutting.lattice.dimensions)));
  }
}

}  // namespace laplace::heat
