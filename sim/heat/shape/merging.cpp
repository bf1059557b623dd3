// A cut cell that would need a shorter explicit step than a whole one joins the larger neighbour
// that it exchanges most with. They then share one node, and all the heat that either gains.
#include <map>

#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

class Merger {
 public:
  explicit Merger(const Cutting& cutting) : cutting_(cutting), cells_(cutting.cells) {}

  // It is i for a cell that needs none.
  int find_host(int i) const {
    const Cell cell = cutting_.lattice.cell_of(i);
    const UsualMaterial& material = cutting_.material_in(i);
    const CellShape& shape = cells_.shape(i);
    double exchange = exchange_at_surfaces(i);
    double usual_rate = 0;
    int host = i;
    double strongest = 0;
    for (int wall = 0; wall < 2 * cutting_.lattice.dimensions; ++wall) {
      const int axis = wall / 2;
      const double width = cutting_.settings.axes[axis].width(cell[axis]);
      usual_rate += material.conductivity.at(axis) / (material.capacity * width * width);
      const int j = cutting_.lattice.beyond(wall, i, cell[axis]);
      if (shape.areas.at(wall) == 0) continue;
      if (j < 0) {
        if (is_held(wall)) exchange += shape.areas.at(wall) / half(wall, i);
        continue;
      }
      const double contact = cells_.shape(wall % 2 == 0 ? j : i).contacts.at(axis);
      const double link = shape.areas.at(wall) / (half(wall, i) + half(wall ^ 1, j) + contact);
      exchange += link;
      // Cells of one size must not join up in a chain. Nor is a node beyond a periodic wall near.
      if (link > strongest && capacity(j) > 1.1 * capacity(i) && (j > i) == (wall % 2 == 1)) {
        strongest = link;
        host = j;
      }
    }
    return exchange > 1.05 * usual_rate * capacity(i) ? host : i;
  }

  double capacity(int i) const { return cells_.shape(i).weight * cutting_.material_in(i).capacity; }

 private:
  double half(int wall, int i) const {
    return cells_.shape(i).lengths.at(wall) / cutting_.material_in(i).conductivity.at(wall / 2);
  }

  bool is_held(int wall) const {
    return std::ranges::any_of(cutting_.by_field, [&](const Settings& own) {
      return own.walls.at(wall).kind == WallKind::temperature;
    });
  }

  double exchange_at_surfaces(int i) const {
    double sum = 0;
    for (const SurfacePatch& patch : cutting_.patches(i))
      sum += patch.area * cutting_.material_in(i).conductivity.at(patch.wall / 2) /
             (patch.length + 1 / cutting_.relative_coefficient(patch));
    return sum;
  }

  const Cutting& cutting_;
  const CutCells& cells_;
};

}  // namespace

void merge_small_cells(Cutting& cutting) {
  CutCells& cells = cutting.cells;
  std::vector<int>& hosts = cutting.hosts;
  const Merger merger(cutting);
  cutting.for_each_shape([&](int number) {
    if (cutting.are_cut[number] == 1 && cells.shapes[number].volume > 0)
      hosts[number] = cutting.number(merger.find_host(cutting.shaped_cells[number]));
  });
  std::map<int, std::vector<int>> groups;
  for (int k = first_own_shape; k < std::ssize(hosts); ++k) {
    while (hosts[hosts[k]] != hosts[k]) hosts[k] = hosts[hosts[k]];
    if (hosts[k] != k) groups.try_emplace(hosts[k], 1, hosts[k]).first->second.push_back(k);
  }
  for (const auto& [host, members] : groups) {
    Coordinates node{};
    double conductance = 0;
    for (const int k : members) conductance += cutting.conductances[k];
    for (const int k : members) {
      for (int axis = 0; axis < 3; ++axis)
        node[axis] += cutting.conductances[k] / conductance * cutting.nodes[k][axis];
    }
    int owner = cells.owners[cutting.shaped_cells[host]];
    double latent_heat = 0;
    double capacity = 0;
    for (const int k : members) {
      const int i = cutting.shaped_cells[k];
      const double own = cutting.material_in(i).latent_heat;
      if (own > 0 && cutting.materials[owner].latent_heat == 0) owner = cells.owners[i];
      latent_heat += cells.shapes[k].weight * own + cells.shapes[k].extra_latent_heat;
      capacity += merger.capacity(i);
    }
    const UsualMaterial& material = cutting.materials[owner];
    for (const int k : members) {
      const int i = cutting.shaped_cells[k];
      CellShape& shape = cells.shapes[k];
      shape.weight = merger.capacity(i) / material.capacity;
      shape.extra_latent_heat =
          shape.weight * (latent_heat / capacity * material.capacity - material.latent_heat);
      cells.owners[i] = static_cast<std::uint8_t>(owner);
      cutting.nodes[k] = node;
      cells.members.push_back(i);
    }
    cells.first_members.push_back(static_cast<int>(cells.members.size()));
  }
  if (!groups.empty()) link_cells(cutting);
}

}  // namespace laplace::heat
