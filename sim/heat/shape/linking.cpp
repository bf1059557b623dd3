// The faces between cells, and the surfaces of voids. Materials are in series along a line, and
// lines are in parallel.
//
// A line counts a surface by the share of its normal along the line. The squares of those shares
// add up to 1, so over all axes a slanted surface has its true area. So has a contact.
#include <mutex>
#include <numeric>
#include <utility>

#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

struct FaceSums {
  double area = 0;
  double conductance = 0;
  double without_contacts = 0;
  double low_share = 0;  // of that, by the part of each line's resistance on the low side
};

// For each cell, the sum of the borders between solids in it, each as its area times its normal
// with no sign.
std::vector<Coordinates> find_borders(const Cutting& cutting) {
  std::vector<Coordinates> borders(cutting.settings.contacts.empty() ? 0 : cutting.lattice.size());
  for (int axis = 0; axis < cutting.lattice.dimensions && !borders.empty(); ++axis) {
    cutting.lines.for_each_row(axis, [&](const Cell& first, std::span<const Line> lines) {
      for (const Line& line : lines) {
        for (std::size_t k = 1; k < line.stretches.size(); ++k) {
          const Stretch& own = line.stretches[k];
          if (cutting.contact(line.stretches[k - 1].region, own.region) == 0) continue;
          Cell cell = first;
          cell[axis] = cutting.settings.axes[axis].cell_at(own.begin);
          for (int part = 0; part < 3; ++part)
            borders[cutting.lattice.index(cell)][part] +=
                line.section * std::abs(own.normal[axis] * own.normal[part]);
        }
      }
    });
  }
  return borders;
}

// One row of cells along an axis.
class RowLinker {
 public:
  RowLinker(Cutting& cutting, const std::vector<Coordinates>& borders, int axis, const Cell& first)
      : cutting_(cutting),
        cells_(cutting.cells),
        borders_(borders),
        axis_(axis),
        along_(cutting.settings.axes[axis]),
        first_(cutting.lattice.index(first)),
        wraps_(cutting.lattice.wraps[axis]),
        faces_(along_.cells + 1) {}

  void add(const Line& line) {
    for (int face = 0; face < along_.cells + (wraps_ ? 0 : 1); ++face) add_face(line, face);
    for (std::size_t k = 1; k < line.stretches.size(); ++k)
      add_border(line, line.stretches[k - 1].region, line.stretches[k], line.stretches[k].begin);
    if (!wraps_) return;
    Stretch seam = line.stretches[0];
    seam.normal = {};
    seam.normal.at(axis_) = 1;
    add_border(line, line.stretches.back().region, seam, along_.edge(along_.cells));
  }

  std::vector<SurfacePatch> finish() {
    for (int face = 0; face <= along_.cells; ++face) {
      if (faces_[face].area > 0) finish_face(face, faces_[face]);
    }
    for (SurfacePatch& patch : patches_) {
      for (double& coordinate : patch.place) coordinate /= patch.area;
      patch.slant /= patch.area;
      patch.overshoot /= patch.area;
      patch.length = patch.area / patch.length;
      patch.area /= cutting_.cell_volume;
    }
    return std::move(patches_);
  }

 private:
  int index(int cell) const { return first_ + cell * cutting_.lattice.stride(axis_); }
  // The cells on a face's two sides, or -1.
  std::array<int, 2> beside(int face) const {
    return {face > 0 ? face - 1 : (wraps_ ? along_.cells - 1 : -1),
            face < along_.cells ? face : -1};
  }

  // The share of a contact's normal that is along the axis.
  double slant_between(int i, int j) const {
    if (borders_.empty()) return 1;
    const auto part = [&](int axis) { return borders_[i][axis] + borders_[j][axis]; };
    const double size = std::hypot(part(0), part(1), part(2));
    return size > 0 ? std::max(part(axis_) / size, 1e-9) : 1;
  }

  void add_face(const Line& line, int face) {
    const std::array sides = beside(face);
    std::array<Resistance, 2> halves{};
    std::array<int, 2> regions{};
    for (const int side : {0, 1}) {
      if (sides[side] < 0) continue;
      const int direction = 2 * side - 1;
      const double place = along_.edge(sides[side] + 1 - side);
      regions[side] = line.stretches[line.stretch_from(place, direction)].region;
      if (cutting_.is_void(regions[side])) return;
      const int i = index(sides[side]);
      const double length =
          std::max(std::abs(cutting_.nodes[i][axis_] - place), 1e-9 * along_.width(sides[side]));
      halves[side] = cutting_.resistance(line, place, direction, length, i);
    }
    const double of_materials = halves[0].of_materials + halves[1].of_materials;
    double of_contacts = halves[0].of_contacts + halves[1].of_contacts;
    if (std::isinf(of_materials)) return;
    if (sides[0] >= 0 && sides[1] >= 0) {
      if (cutting_.hosts[index(sides[0])] == cutting_.hosts[index(sides[1])]) return;
      of_contacts += cutting_.contact(regions[0], regions[1]);
      if (of_contacts > 0) of_contacts /= slant_between(index(sides[0]), index(sides[1]));
    }
    const double area = line.area_at(along_.edge(face));
    FaceSums& sums = faces_[face];
    sums.area += area;
    sums.conductance += area / (of_materials + of_contacts);
    sums.without_contacts += area / of_materials;
    sums.low_share += area / of_materials * (halves[0].of_materials / of_materials);
  }

  void finish_face(int face, const FaceSums& sums) {
    const std::array sides = beside(face);
    const bool is_wall = sides[0] < 0 || sides[1] < 0;
    const double resistance = sums.area / (is_wall ? sums.conductance : sums.without_contacts);
    const double low_share = sums.low_share / sums.without_contacts;
    for (const int side : {0, 1}) {
      if (sides[side] < 0) continue;
      const int i = index(sides[side]);
      const int wall = 2 * axis_ + 1 - side;
      const double share = is_wall ? 1 : std::max(side == 0 ? low_share : 1 - low_share, 1e-15);
      cells_.areas.at(wall)[i] = sums.area / cutting_.cell_volume;
      cells_.lengths.at(wall)[i] =
          share * resistance * cutting_.material_in(i).conductivity.at(axis_);
    }
    if (!is_wall && !borders_.empty())
      cells_.contacts.at(axis_)[index(sides[0])] =
          std::max(sums.area / sums.conductance - resistance, 0.0);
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
    double depth = 0;
    for (int axis = 0; axis < 3; ++axis)
      depth += after.normal[axis] * (place[axis] - cutting_.nodes[i][axis]);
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
    SurfacePatch& patch = known != patches_.end() ? *known : patches_.emplace_back(fresh);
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
  CutCells& cells = cutting.cells;
  const int count = cutting.lattice.size();
  const std::vector<Coordinates> borders = find_borders(cutting);
  cells.patches.clear();
  std::mutex mutex;
  for (int axis = 0; axis < cutting.lattice.dimensions; ++axis) {
    for (const int wall : {2 * axis, 2 * axis + 1}) {
      cells.areas.at(wall).assign(count, 0);
      cells.lengths.at(wall).assign(count, 1);
    }
    cells.contacts.at(axis).assign(borders.size(), 0);
    cutting.lines.for_each_row(axis, [&](const Cell& first, std::span<const Line> lines) {
      RowLinker linker(cutting, borders, axis, first);
      for (const Line& line : lines) linker.add(line);
      const std::vector<SurfacePatch> patches = linker.finish();
      const std::lock_guard guard(mutex);
      cells.patches.insert(cells.patches.end(), patches.begin(), patches.end());
    });
  }
  std::ranges::sort(cells.patches, {}, [](const SurfacePatch& patch) {
    return std::tuple(patch.cell, patch.wall, patch.region);
  });
  cells.first_patches.assign(count + 1, 0);
  for (const SurfacePatch& patch : cells.patches) ++cells.first_patches[patch.cell + 1];
  std::partial_sum(cells.first_patches.begin(), cells.first_patches.end(),
                   cells.first_patches.begin());
}

}  // namespace laplace::heat
