// A cut cell that would need a shorter explicit step than a whole one joins the larger neighbour
// that it exchanges most with. They then share one node, and all the heat that either gains.
#include <map>

#include "sim/core/expr/interval.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

class Merger {
 public:
  explicit Merger(const Cutting& cutting) : cutting_(cutting), cells_(cutting.cells) {
    for (const Region& region : cutting.settings.regions)
      coefficients_.push_back(cutting.settings.term(region.surface.coefficient));
  }

  // It is i for a cell that needs none.
  int find_host(int i) const {
    const Cell cell = cutting_.cell_of(i);
    const UsualMaterial& material = cutting_.material_in(i);
    double exchange = exchange_at_surfaces(i);
    double usual_rate = 0;
    int host = i;
    double strongest = 0;
    for (int wall = 0; wall < 2 * cutting_.lattice.dimensions; ++wall) {
      const int axis = wall / 2;
      const double width = cutting_.settings.axes[axis].width(cell[axis]);
      usual_rate += material.conductivity.at(axis) / (material.capacity * width * width);
      const int j = cutting_.lattice.beyond(wall, i, cell[axis]);
      if (cells_.areas.at(wall)[i] == 0) continue;
      if (j < 0) {
        if (cutting_.settings.walls.at(wall).kind == WallKind::temperature)
          exchange += cells_.areas.at(wall)[i] / half(wall, i);
        continue;
      }
      const auto& contacts = cells_.contacts.at(axis);
      const double link =
          cells_.areas.at(wall)[i] / (half(wall, i) + half(wall ^ 1, j) +
                                      (contacts.empty() ? 0 : contacts[wall % 2 == 0 ? j : i]));
      exchange += link;
      // Cells of one size must not join up in a chain. Nor is a node beyond a periodic wall near.
      if (link > strongest && capacity(j) > 1.1 * capacity(i) && (j > i) == (wall % 2 == 1)) {
        strongest = link;
        host = j;
      }
    }
    return exchange > 1.05 * usual_rate * capacity(i) ? host : i;
  }

  double capacity(int i) const { return cells_.weights[i] * cutting_.material_in(i).capacity; }

 private:
  double half(int wall, int i) const {
    return cells_.lengths.at(wall)[i] / cutting_.material_in(i).conductivity.at(wall / 2);
  }

  double exchange_at_surfaces(int i) const {
    double sum = 0;
    for (int k = cells_.first_patches[i]; k < cells_.first_patches[i + 1]; ++k) {
      const SurfacePatch& patch = cells_.patches[k];
      const WallLaw law{cutting_.settings.regions[patch.region - 1].surface.kind};
      sum += patch.area * law.coupling(cutting_.material_in(i).conductivity.at(patch.wall / 2),
                                       2 * patch.length,
                                       evaluate(coefficients_[patch.region - 1], {patch.place}));
    }
    return sum;
  }

  const Cutting& cutting_;
  const CutCells& cells_;
  std::vector<Term> coefficients_;
};

}  // namespace

void merge_small_cells(Cutting& cutting) {
  CutCells& cells = cutting.cells;
  std::vector<int>& hosts = cutting.hosts;
  const Merger merger(cutting);
  for (int i = 0; i < std::ssize(hosts); ++i) {
    if (cutting.are_cut[i] && cells.volumes[i] > 0) hosts[i] = merger.find_host(i);
  }
  std::map<int, std::vector<int>> groups;
  for (int i = 0; i < std::ssize(hosts); ++i) {
    while (hosts[hosts[i]] != hosts[i]) hosts[i] = hosts[hosts[i]];
    if (hosts[i] != i) groups.try_emplace(hosts[i], 1, hosts[i]).first->second.push_back(i);
  }
  for (const auto& [host, members] : groups) {
    Coordinates node{};
    double conductance = 0;
    for (const int i : members) conductance += cutting.conductances[i];
    for (const int i : members) {
      for (int axis = 0; axis < 3; ++axis)
        node[axis] += cutting.conductances[i] / conductance * cutting.nodes[i][axis];
    }
    for (const int i : members) {
      cells.weights[i] = merger.capacity(i) / cutting.material_in(host).capacity;
      cells.owners[i] = cells.owners[host];
      cutting.nodes[i] = node;
      cells.members.push_back(i);
    }
    cells.first_members.push_back(static_cast<int>(cells.members.size()));
  }
  if (!groups.empty()) link_cells(cutting);
}

}  // namespace laplace::heat
