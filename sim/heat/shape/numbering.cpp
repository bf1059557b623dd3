// A cell needs a shape of its own if a border crosses it, or if it is solid and a neighbour is
// crossed or of another region. On a graded or a round grid, all solid cells do.
#include <numeric>

#include "sim/core/parallel.hpp"
#include "sim/heat/shape/cutting.hpp"

namespace laplace::heat {
namespace {

// The cell that begins at that place, or holds it.
int cell_from(const Axis& along, double place) {
  const int cell = along.cell_at(place);
  return place >= along.edge(cell + 1) ? cell + 1 : cell;
}

// They are right for the cells that no border crosses.
std::vector<std::uint8_t> find_owners(const Cutting& cutting) {
  const Axis& along = cutting.settings.axes[0];
  std::vector<std::uint8_t> owners(cutting.lattice.size());
  cutting.lines.for_each_row(0, [&](const Cell& first, std::span<const Line> lines) {
    const auto row = owners.begin() + cutting.lattice.index(first);
    const std::span stretches = lines[0].stretches;
    for (std::size_t k = 0; k < stretches.size(); ++k) {
      const int end =
          k + 1 < stretches.size() ? cell_from(along, stretches[k + 1].begin) : along.cells;
      std::fill(row + cell_from(along, stretches[k].begin), row + end, stretches[k].region);
    }
  });
  return owners;
}

std::vector<std::uint8_t> find_crossed_cells(const Cutting& cutting) {
  std::vector<std::uint8_t> are_crossed(cutting.lattice.size());
  for (int axis = 0; axis < cutting.lattice.dimensions; ++axis) {
    const Axis& along = cutting.settings.axes[axis];
    cutting.lines.for_each_row(axis, [&](Cell cell, std::span<const Line> lines) {
      for (const Line& line : lines) {
        for (const Stretch& stretch : line.stretches) {
          cell[axis] = cell_from(along, stretch.begin);
          if (stretch.begin != along.edge(cell[axis])) are_crossed[cutting.lattice.index(cell)] = 1;
        }
      }
    });
  }
  return are_crossed;
}

// Those that need a shape of their own all get the first.
std::vector<int> classify_cells(const Cutting& cutting) {
  const Lattice& lattice = cutting.lattice;
  const std::vector<std::uint8_t>& owners = cutting.cells.owners;
  const std::vector<std::uint8_t> are_crossed = find_crossed_cells(cutting);
  const bool are_equal = cutting.settings.has_equal_cells();
  const auto classify = [&](int i, const Cell& cell) {
    if (are_crossed[i] == 1) return first_own_shape;
    if (cutting.is_void(owners[i])) return void_shape;
    for (int wall = 0; wall < 2 * lattice.dimensions; ++wall) {
      const int j = lattice.beyond(wall, i, cell[wall / 2]);
      if (j >= 0 && (are_crossed[j] == 1 || owners[j] != owners[i])) return first_own_shape;
    }
    return are_equal ? whole_shape : first_own_shape;
  };
  std::vector<int> numbers(lattice.size());
  parallel_for(lattice.rows(), cutting.threads, [&](int row) {
    for (Cell cell = lattice.first_in_row(row); cell[0] < lattice.cells[0]; ++cell[0])
      numbers[lattice.index(cell)] = classify(lattice.index(cell), cell);
  });
  return numbers;
}

Cutting::Rows sort_into_rows(const Cutting& cutting, int axis) {
  const Grid grid = cutting.settings.grid();
  const std::span cells = std::span(cutting.shaped_cells).subspan(first_own_shape);
  Cutting::Rows rows{std::vector<int>(cells.size()), std::vector<int>(grid.faces(axis) + 1)};
  for (const int i : cells) ++rows.first[grid.face_of(axis, cutting.lattice.cell_of(i)) + 1];
  std::partial_sum(rows.first.begin(), rows.first.end(), rows.first.begin());
  std::vector<int> next = rows.first;
  for (const int i : cells) {
    const Cell cell = cutting.lattice.cell_of(i);
    rows.places[next[grid.face_of(axis, cell)]++] = cell[axis];
  }
  return rows;
}

CellShape make_whole_shape(const Grid& grid) {
  CellShape shape{.volume = 1, .weight = 1, .solid = 1};
  for (int wall = 0; wall < 2 * grid.dimensions; ++wall) {
    shape.areas.at(wall) = 1 / grid.spacing.at(wall / 2);
    shape.lengths.at(wall) = grid.spacing.at(wall / 2) / 2;
  }
  return shape;
}

}  // namespace

void number_shapes(Cutting& cutting) {
  CutCells& cells = cutting.cells;
  cells.owners = find_owners(cutting);
  cells.shape_numbers = classify_cells(cutting);
  cutting.shaped_cells.assign(first_own_shape, -1);
  for (int i = 0; i < std::ssize(cells.shape_numbers); ++i) {
    if (cells.shape_numbers[i] != first_own_shape) continue;
    cells.shape_numbers[i] = static_cast<int>(cutting.shaped_cells.size());
    cutting.shaped_cells.push_back(i);
  }
  const std::size_t count = cutting.shaped_cells.size();
  cells.shapes.resize(count);
  cells.shapes[whole_shape] = make_whole_shape(cutting.settings.grid());
  cutting.conductances.resize(count);
  cutting.nodes.resize(count);
  cutting.are_cut.resize(count);
  cutting.hosts.resize(count);
  std::iota(cutting.hosts.begin(), cutting.hosts.end(), 0);
  parallel_for(cutting.lattice.dimensions, cutting.threads,
               [&](int axis) { cutting.rows.at(axis) = sort_into_rows(cutting, axis); });
}

}  // namespace laplace::heat
