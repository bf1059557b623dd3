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

// By the number of a shape.
class Fragments {
 public:
  explicit Fragments(std::size_t shapes) : first_(shapes), others_(shapes) {}

  Fragment& find(int shape, int region) {
    if (first_[shape].region < 0) first_[shape].region = region;
    if (first_[shape].region == region) return first_[shape];
    const auto found = std::ranges::find(others_[shape], region, &Fragment::region);
    return found != others_[shape].end() ? *found : others_[shape].emplace_back(Fragment{region});
  }

  bool are_several(int shape) const { return !others_[shape].empty(); }

  template <class Visit>
  void for_each(int shape, const Visit& visit) const {
    visit(first_[shape]);
    std::ranges::for_each(others_[shape], visit);
  }

 private:
  std::vector<Fragment> first_;
  std::vector<std::vector<Fragment>> others_;
};

void add_line(const Cutting& cutting, const Line& line, int place, int shape,
              Fragments& fragments) {
  const Axis& along = cutting.settings.axes[line.axis];
  const double share = 1.0 / cutting.lattice.dimensions;
  const double face = along.edge(place + 1);
  double from = along.edge(place);
  for (std::size_t k = line.stretch_from(from, 1); from < face; ++k) {
    const double to =
        k + 1 < line.stretches.size() ? std::min(face, line.stretches[k + 1].begin) : face;
    Fragment& own = fragments.find(shape, line.stretches[k].region);
    const double flat = share * line.section * (to - from);
    own.volume += share * line.volume(from, to);
    own.flat_volume += flat;
    for (int axis = 0; axis < 3; ++axis)
      own.moment[axis] += flat * (axis == line.axis ? (from + to) / 2 : line.through[axis]);
    from = to;
  }
}

void fill_cell(Cutting& cutting, int number, const Fragments& fragments) {
  const int i = cutting.shaped_cells[number];
  const auto conductance = [&](const Fragment& own) {
    return cutting.is_void(own.region)
               ? 0
               : own.flat_volume * cutting.materials[own.region].mean_conductivity();
  };
  std::pair best{-1.0, -1.0};
  fragments.for_each(number, [&](const Fragment& own) {
    const std::pair claim{own.volume * cutting.materials[own.region].latent_heat, conductance(own)};
    if (claim <= best) return;
    best = claim;
    cutting.cells.owners[i] = static_cast<std::uint8_t>(own.region);
  });
  cutting.are_cut[number] = fragments.are_several(number) ? 1 : 0;
  CellShape& shape = cutting.cells.shapes[number];
  Coordinates moment{};
  double whole = 0;
  fragments.for_each(number, [&](const Fragment& own) {
    const double volume = own.volume / cutting.cell_volume;
    whole += volume;
    if (cutting.is_void(own.region)) return;
    const UsualMaterial& material = cutting.materials[own.region];
    shape.volume += volume;
    shape.weight += volume * (material.capacity / cutting.material_in(i).capacity);
    shape.extra_latent_heat += volume * material.latent_heat;
    cutting.conductances[number] += conductance(own);
    for (int axis = 0; axis < 3; ++axis)
      moment[axis] += own.moment[axis] * material.mean_conductivity();
  });
  shape.extra_latent_heat -= shape.weight * cutting.material_in(i).latent_heat;
  shape.solid = shape.volume / whole;
  shape.centroid = cutting.centre(i);
  if (fragments.are_several(number) && shape.volume > 0) {
    for (int axis = 0; axis < cutting.lattice.dimensions; ++axis)
      shape.centroid[axis] = moment[axis] / cutting.conductances[number];
  }
  cutting.nodes[number] = shape.centroid;
}

void add_up_regions(Cutting& cutting, const Fragments& fragments) {
  CutCells& cells = cutting.cells;
  std::vector<std::int64_t> counts(cutting.materials.size());
  for (std::size_t i = 0; i < cells.owners.size(); ++i) {
    if (cells.shape_numbers[i] < first_own_shape) ++counts[cells.owners[i]];
  }
  for (const std::int64_t count : counts)
    cells.region_volumes.push_back(static_cast<double>(count) * cutting.cell_volume);
  cells.border_parts.resize(counts.size());
  for (int number = first_own_shape; number < std::ssize(cells.shapes); ++number) {
    fragments.for_each(number, [&](const Fragment& own) {
      cells.region_volumes[own.region] += own.volume;
      if (cutting.is_void(own.region)) return;
      cells.border_parts[own.region].cells.push_back(cutting.shaped_cells[number]);
      cells.border_parts[own.region].volumes.push_back(own.volume / cutting.cell_volume);
    });
  }
  for (int region = 0; region < std::ssize(counts); ++region)
    cells.solid_volume += cutting.is_void(region) ? 0 : cells.region_volumes[region];
}

}  // namespace

void fill_cells(Cutting& cutting) {
  Fragments fragments(cutting.cells.shapes.size());
  for (int axis = 0; axis < cutting.lattice.dimensions; ++axis) {
    cutting.for_each_row(axis,
                         [&](Cell cell, std::span<const int> places, std::span<const Line> lines) {
                           for (const int place : places) {
                             cell[axis] = place;
                             const int shape = cutting.number(cutting.lattice.index(cell));
                             for (const Line& line : lines)
                               add_line(cutting, line, place, shape, fragments);
                           }
                         });
  }
  cutting.for_each_shape([&](int number) { fill_cell(cutting, number, fragments); });
  add_up_regions(cutting, fragments);
}

}  // namespace laplace::heat
