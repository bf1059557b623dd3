// What is in each cell. It is the mean over the lines along all axes, so that any cell which a line
// meets has some volume.
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

// Of one region in one cell.
struct Fragment {
  int region = -1;
  double volume = 0;
  double flat_volume = 0;  // with no turn about an axis
  Coordinates moment{};
};

class Fragments {
 public:
  explicit Fragments(int cells) : first_(cells), others_(cells) {}

  Fragment& find(int i, int region) {
    if (first_[i].region < 0) first_[i].region = region;
    if (first_[i].region == region) return first_[i];
    const auto found = std::ranges::find(others_[i], region, &Fragment::region);
    return found != others_[i].end() ? *found : others_[i].emplace_back(Fragment{region});
  }

  void list(int i, std::vector<Fragment>& all) const {
    all.assign(1, first_[i]);
    all.insert(all.end(), others_[i].begin(), others_[i].end());
  }

 private:
  std::vector<Fragment> first_;
  std::vector<std::vector<Fragment>> others_;
};

void add_line(const Cutting& cutting, const Line& line, int first_cell, Fragments& fragments) {
  const Axis& along = cutting.settings.axes[line.axis];
  const int stride = cutting.lattice.stride(line.axis);
  const double share = 1.0 / cutting.lattice.dimensions;
  std::size_t stretch = 0;
  double from = along.edge(0);
  for (int cell = 0; cell < along.cells;) {
    const double face = along.edge(cell + 1);
    const double border =
        stretch + 1 < line.stretches.size() ? line.stretches[stretch + 1].begin : HUGE_VAL;
    const double to = std::min(face, border);
    Fragment& own = fragments.find(first_cell + cell * stride, line.stretches[stretch].region);
    const double flat = share * line.section * (to - from);
    own.volume += share * line.volume(from, to);
    own.flat_volume += flat;
    for (int axis = 0; axis < 3; ++axis)
      own.moment[axis] += flat * (axis == line.axis ? (from + to) / 2 : line.through[axis]);
    if (to == face) ++cell;
    if (to == border) ++stretch;
    from = to;
  }
}

void fill_cell(Cutting& cutting, int i, const std::vector<Fragment>& fragments) {
  CutCells& cells = cutting.cells;
  const auto conductance = [&](const Fragment& own) {
    return cutting.is_void(own.region)
               ? 0
               : own.flat_volume * cutting.materials[own.region].mean_conductivity();
  };
  cells.owners[i] = static_cast<std::uint8_t>(std::ranges::max(fragments, {}, conductance).region);
  cutting.are_cut[i] = fragments.size() > 1;
  Coordinates moment{};
  double whole = 0;
  for (const Fragment& own : fragments) {
    whole += own.volume / cutting.cell_volume;
    RegionPart& part = cells.parts[own.region];
    part.total += own.volume;
    if (cutting.is_void(own.region)) continue;
    const UsualMaterial& material = cutting.materials[own.region];
    const double volume = own.volume / cutting.cell_volume;
    part.cells.push_back(i);
    part.volumes.push_back(volume);
    cells.volumes[i] += volume;
    cells.weights[i] += volume * (material.capacity / cutting.material_in(i).capacity);
    cutting.conductances[i] += conductance(own);
    for (int axis = 0; axis < 3; ++axis)
      moment[axis] += own.moment[axis] * material.mean_conductivity();
  }
  if (!cells.solid.empty()) cells.solid[i] = cells.volumes[i] / whole;
  const Cell cell = cutting.cell_of(i);
  for (int axis = 0; axis < cutting.lattice.dimensions; ++axis) {
    cells.nodes[i][axis] = cutting.are_cut[i] && cells.volumes[i] > 0
                               ? moment[axis] / cutting.conductances[i]
                               : cutting.settings.axes[axis].centre(cell[axis]);
  }
}

}  // namespace

void fill_cells(Cutting& cutting) {
  const int count = cutting.lattice.size();
  Fragments fragments(count);
  for (int axis = 0; axis < cutting.lattice.dimensions; ++axis) {
    cutting.lines.for_each_row(axis, [&](const Cell& first, std::span<const Line> lines) {
      for (const Line& line : lines)
        add_line(cutting, line, cutting.lattice.index(first), fragments);
    });
  }
  CutCells& cells = cutting.cells;
  cells.owners.resize(count);
  cells.nodes.resize(count);
  cells.volumes = cells.weights = cutting.conductances = std::vector<double>(count);
  if (cutting.settings.has_voids()) cells.solid.resize(count);
  cells.parts.resize(cutting.materials.size());
  cutting.are_cut.resize(count);
  std::vector<Fragment> own;
  for (int i = 0; i < count; ++i) {
    fragments.list(i, own);
    fill_cell(cutting, i, own);
  }
}

}  // namespace laplace::heat
