// The faces between cells, and the surfaces of voids. Materials are in series along a line, and
// lines are in parallel.
//
// A line counts a surface by the share of its normal along the line. The squares of those shares
// add up to 1, so over all axes a slanted surface has its true area. So has a contact.
#include <utility>

#include "sim/core/parallel.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

struct FaceSums {
  int number;  // along the row
  double area = 0;
  double conductance = 0;
  double without_contacts = 0;
  double low_share = 0;  // of that, by the part of each line's resistance on the low side
};

// For each shape, the sum of the borders between solids in it, each as its area times its normal
// with no sign.
std::vector<Coordinates> find_borders(const Cutting& cutting) {
  std::vector<Coordinates> borders(cutting.settings.contacts.empty() ? 0
                                                                     : cutting.cells.shapes.size());
  for (int axis = 0; axis < cutting.lattice.dimensions && !borders.empty(); ++axis) {
    cutting.lines.for_each_row(axis, [&](const Cell& first, std::span<const Line> lines) {
      for (const Line& line : lines) {
        for (std::size_t k = 1; k < line.stretches.size(); ++k) {
          const Stretch& own = line.stretches[k];
          if (cutting.contact(line.stretches[k - 1].region, own.region) == 0) continue;
          Cell cell = first;
          cell[axis] = cutting.settings.axes[axis].cell_at(own.begin);
          const int shape = cutting.number(cutting.lattice.index(cell));
          for (int part = 0; part < 3 && shape >= first_own_shape; ++part)
            borders[shape][part] += line.section * std::abs(own.normal[axis] * own.normal[part]);
        }
      }
    });
  }
  return borders;
}

// One row of cells along an axis.
class RowLinker {
 public:
  RowLinker(Cutting& cutting, const std::vector<Coordinates>& borders, int axis, const Cell& first,
            std::span<const int> places)
      : cutting_(cutting),
        cells_(cutting.cells),
        borders_(borders),
        axis_(axis),
        along_(cutting.settings.axes[axis]),
        first_(cutting.lattice.index(first)),
        wraps_(cutting.lattice.wraps[axis]) {
    for (const int place : places) {
      if (faces_.empty() || faces_.back().number != place) faces_.push_back({place});
      const bool is_seam = wraps_ && place + 1 == along_.cells;
      if (!is_seam || places[0] > 0) faces_.push_back({is_seam ? 0 : place + 1});
    }
  }

  void add(const Line& line) {
    for (FaceSums& face : faces_) add_face(line, face);
    for (std::size_t k = 1; k < line.stretches.size(); ++k)
      add_border(line, line.stretches[k - 1].region, line.stretches[k], line.stretches[k].begin);
    if (!wraps_) return;
    Stretch seam = line.stretches[0];
    seam.normal = {};
    seam.normal.at(axis_) = 1;
    add_border(line, line.stretches.back().region, seam, along_.edge(along_.cells));
  }

  std::vector<SurfacePatch> finish() {
    for (const FaceSums& face : faces_) finish_face(face);
    for (SurfacePatch& patch : patches_) {
      for (double& coordinate : patch.place) coordinate /= patch.area;
      const Cell cell = cutting_.lattice.cell_of(patch.cell);
      for (int wall = 0; wall < 2 * cutting_.lattice.dimensions; ++wall) {
        const int axis = wall / 2;
        const Axis& along = cutting_.settings.axes[axis];
        const double way =
            std::abs(along.edge(cell[axis] + wall % 2) - cutting_.node(patch.cell)[axis]);
        patch.widths[axis] += patch.reaches[wall];
        patch.reaches[wall] /= static_cast<float>(std::max(way, 1e-3 * along.width(cell[axis])));
      }
      patch.slant /= patch.area;
      patch.overshoot /= patch.area;
      patch.length = patch.area / patch.length;
      patch.area /= cutting_.cell_volume;
    }
    std::ranges::sort(patches_, {}, [](const SurfacePatch& patch) {
      return std::tuple(patch.cell, patch.wall, patch.region);
    });
    return std::move(patches_);
  }

 private:
  int index(int cell) const { return first_ + cell * cutting_.lattice.stride(axis_); }
  int shape_at(int cell) const { return cutting_.number(index(cell)); }
  // The cells on a face's two sides, or -1.
  std::array<int, 2> beside(int face) const {
    return {face > 0 ? face - 1 : (wraps_ ? along_.cells - 1 : -1),
            face < along_.cells ? face : -1};
  }

  // The share of a contact's normal that is along the axis.
  double slant_between(int one, int other) const {
    if (borders_.empty()) return 1;
    const auto part = [&](int axis) {
      return borders_[shape_at(one)][axis] + borders_[shape_at(other)][axis];
    };
    const double size = std::hypot(part(0), part(1), part(2));
    return size > 0 ? std::max(part(axis_) / size, 1e-9) : 1;
  }

  void add_face(const Line& line, FaceSums& sums) {
    const std::array sides = beside(sums.number);
    std::array<Resistance, 2> halves{};
    std::array<int, 2> regions{};
    for (const int side : {0, 1}) {
      if (sides[side] < 0) continue;
      const int direction = 2 * side - 1;
      const double place = along_.edge(sides[side] + 1 - side);
      regions[side] = line.stretches[line.stretch_from(place, direction)].region;
      const int shape = shape_at(sides[side]);
      if (shape == void_shape || cutting_.is_void(regions[side])) return;
      const double node =
          shape == whole_shape ? along_.centre(sides[side]) : cutting_.nodes[shape][axis_];
      const double length = std::max(std::abs(node - place), 1e-9 * along_.width(sides[side]));
      halves[side] = cutting_.resistance(line, place, direction, length, index(sides[side]));
    }
    const double of_materials = halves[0].of_materials + halves[1].of_materials;
    double of_contacts = halves[0].of_contacts + halves[1].of_contacts;
    if (std::isinf(of_materials)) return;
    if (sides[0] >= 0 && sides[1] >= 0) {
      if (cutting_.hosts[shape_at(sides[0])] == cutting_.hosts[shape_at(sides[1])]) return;
      of_contacts += cutting_.contact(regions[0], regions[1]);
      if (of_contacts > 0) of_contacts /= slant_between(sides[0], sides[1]);
    }
    const double area = line.area_at(along_.edge(sums.number));
    sums.area += area;
    sums.conductance += area / (of_materials + of_contacts);
    sums.without_contacts += area / of_materials;
    sums.low_share += area / of_materials * (halves[0].of_materials / of_materials);
  }

  void finish_face(const FaceSums& sums) {
    const std::array sides = beside(sums.number);
    const bool is_wall = sides[0] < 0 || sides[1] < 0;
    const double resistance = sums.area / (is_wall ? sums.conductance : sums.without_contacts);
    const double low_share = sums.low_share / sums.without_contacts;
    for (const int side : {0, 1}) {
      if (sides[side] < 0 || shape_at(sides[side]) < first_own_shape) continue;
      CellShape& shape = cells_.shapes[shape_at(sides[side])];
      const int wall = 2 * axis_ + 1 - side;
      // Both sides must have the very same area, or heat would be lost.
      const bool meets_whole = !is_wall && shape_at(sides[1 - side]) == whole_shape;
      shape.areas.at(wall) = meets_whole ? cells_.shapes[whole_shape].areas.at(wall)
                                         : sums.area / cutting_.cell_volume;
      const double share = is_wall ? 1 : std::max(side == 0 ? low_share : 1 - low_share, 1e-15);
      shape.lengths.at(wall) =
          sums.area > 0
              ? share * resistance * cutting_.material_in(index(sides[side])).conductivity.at(axis_)
              : along_.width(sides[side]) / 2;
      if (side == 0 && !is_wall && sums.area > 0)
        shape.contacts.at(axis_) = std::max(sums.area / sums.conductance - resistance, 0.0);
    }
  }

  // The region `before` ends at `end`.
  void add_border(const Line& line, int before, const Stretch& after, double end) {
    if (cutting_.is_void(before) == cutting_.is_void(after.region)) return;
    const int direction = cutting_.is_void(before) ? 1 : -1;
    Coordinates place = line.through;
    const double at = place[axis_] = direction > 0 ? after.begin : end;
    int cell = along_.cell_at(at);
    while (cell > 0 && (direction > 0 ? at < along_.edge(cell) : at <= along_.edge(cell))) --cell;
    while (cell + 1 < along_.cells &&
           (direction > 0 ? at >= along_.edge(cell + 1) : at > along_.edge(cell + 1)))
      ++cell;
    const int i = index(cell);
    if (shape_at(cell) < first_own_shape) return;
    const Coordinates& node = cutting_.nodes[shape_at(cell)];
    double depth = 0;
    for (int axis = 0; axis < 3; ++axis) depth += after.normal[axis] * (place[axis] - node[axis]);
    if (after.normal[axis_] * direction > 0) depth = -depth;
    const double overshoot = std::max(-depth, 0.0);
    depth = std::max(depth, 1e-9 * along_.width(cell));
    const double slant = std::abs(after.normal[axis_]);
    const double area = line.area_at(at) * slant;
    if (area == 0) return;
    const Resistance way = cutting_.resistance(line, at, direction, depth, i);
    const double conductivity = cutting_.material_in(i).conductivity.at(axis_);
    const double length =
        std::isinf(way.of_materials) ? depth : (way.of_materials + way.of_contacts) * conductivity;

    const SurfacePatch fresh{i, direction > 0 ? before : after.region,
                             2 * axis_ + (direction > 0 ? 0 : 1)};
    const auto known = std::ranges::find_if(patches_, [&](const SurfacePatch& other) {
      return other.cell == i && other.region == fresh.region && other.wall == fresh.wall;
    });
    const bool is_new = known == patches_.end();
    SurfacePatch& patch = is_new ? patches_.emplace_back(fresh) : *known;
    for (int wall = 0; wall < most_walls; ++wall) {
      const double off = place[wall / 2] - node[wall / 2];
      const auto reach =
          static_cast<float>((wall % 2 == 0 ? -off : off) + line.widths[wall / 2] / 2);
      patch.reaches[wall] = is_new ? reach : std::max(patch.reaches[wall], reach);
    }
    patch.area += area;
    patch.length += area / length;
    patch.slant += area * slant;
    patch.overshoot += area * overshoot;
    for (int axis = 0; axis < 3; ++axis) patch.place[axis] += area * place[axis];
  }

  const Cutting& cutting_;
  CutCells& cells_;
  const std::vector<Coordinates>& borders_;
  int axis_;
  const Axis& along_;
  int first_;
  bool wraps_;
  std::vector<FaceSums> faces_;
  std::vector<SurfacePatch> patches_;  // as sums over the lines, until the end
};

// Each cell's come together, those of the rows along x first.
void gather_patches(Cutting& cutting,
                    const std::array<std::vector<std::vector<SurfacePatch>>, 3>& by_row) {
  CutCells& cells = cutting.cells;
  const auto for_each_patch = [&](const auto& visit) {
    for (const auto& rows : by_row) {
      parallel_for(std::ssize(rows), cutting.threads, [&](std::int64_t row) {
        for (const SurfacePatch& patch : rows[row])
          visit(patch, cells.shapes[cutting.number(patch.cell)].patches);
      });
    }
  };
  cutting.for_each_shape([&](int number) { cells.shapes[number].patches = {}; });
  for_each_patch([](const SurfacePatch& /*patch*/, Range& own) { ++own.end; });
  int total = 0;
  for (CellShape& shape : std::span(cells.shapes).subspan(first_own_shape))
    total += std::exchange(shape.patches, {total, total}).end;
  cells.patches.resize(total);
  for_each_patch([&](const SurfacePatch& patch, Range& own) { cells.patches[own.end++] = patch; });
}

}  // namespace

Resistance Cutting::resistance(const Line& line, double from, int direction, double length,
                               int i) const {
  const auto count = static_cast<int>(line.stretches.size());
  const auto end_of = [&](int k) {
    if (direction < 0) return k > 0 ? line.stretches[k].begin : -HUGE_VAL;
    return k + 1 < count ? line.stretches[k + 1].begin : HUGE_VAL;
  };
  Resistance sum;
  int k = line.stretch_from(from, direction);
  int region = line.stretches[k].region;
  for (double done = 0; done < length; k += direction) {
    const int next = line.stretches[k].region;
    const double reach = std::abs(end_of(k) - from);
    if (is_void(next)) {
      // A gap with solid beyond it parts the two. One around the node closes the low face alone.
      if (reach < (direction > 0 ? 1.5 : 1) * length) return {HUGE_VAL};
      sum.of_materials += (length - done) / materials[region].conductivity[line.axis];
      break;
    }
    sum.of_contacts += contact(std::exchange(region, next), next);
    sum.of_materials +=
        (std::min(reach, length) - done) / materials[region].conductivity[line.axis];
    done = reach;
  }
  sum.of_contacts += contact(region, cells.owners[i]);
  return sum;
}

void link_cells(Cutting& cutting) {
  const Grid grid = cutting.settings.grid();
  const std::vector<Coordinates> borders = find_borders(cutting);
  std::array<std::vector<std::vector<SurfacePatch>>, 3> by_row;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    by_row.at(axis).resize(grid.faces(axis));
    cutting.for_each_row(
        axis, [&](const Cell& first, std::span<const int> places, std::span<const Line> lines) {
          RowLinker linker(cutting, borders, axis, first, places);
          for (const Line& line : lines) linker.add(line);
          by_row.at(axis)[grid.face_of(axis, first)] = linker.finish();
        });
  }
  gather_patches(cutting, by_row);
}

}  // namespace laplace::heat
