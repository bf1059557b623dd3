// The steps that make CutCells, and what they share.
#pragma once

#include "sim/heat/general/lattice.hpp"
#include "sim/heat/shape/cut_cells.hpp"
#include "sim/heat/shape/lines.hpp"

namespace laplace::heat {

// At the first temperature.
struct UsualMaterial {
  bool is_void = false;
  std::array<double, 3> conductivity{1, 1, 1};
  double capacity = 1;

  double mean_conductivity() const {
    return (conductivity[0] + conductivity[1] + conductivity[2]) / 3;
  }
};

// Along a line.
struct Resistance {
  double of_materials = 0;  // infinite if a gap is in the way
  double of_contacts = 0;
};

struct Cutting {
  Cutting(const Settings& given, int threads);

  Cell cell_of(int i) const {
    Cell cell = lattice.first_in_row(i / lattice.cells[0]);
    cell[0] = i % lattice.cells[0];
    return cell;
  }
  bool is_void(int region) const { return materials[region].is_void; }
  const UsualMaterial& material_in(int i) const { return materials[cells.owners[i]]; }
  double contact(int one, int other) const { return contacts[one * materials.size() + other]; }
  // From a solid place on the line, over that length, to the node of cell i. What is void on the
  // way counts as the solid before it.
  Resistance resistance(const Line& line, double from, int direction, double length, int i) const;

  const Settings& settings;
  Lattice lattice;
  double cell_volume;
  Lines lines;
  std::vector<UsualMaterial> materials;
  std::vector<double> contacts;
  std::vector<double> conductances;  // each cell's conductivity times its volume
  std::vector<Coordinates> nodes;    // where each cell's temperature stands
  std::vector<bool> are_cut;
  std::vector<int> hosts;  // the cell whose temperature each shares; usually itself
  CutCells cells;
};

// In this order. The first sets the owners, nodes, volumes, weights and parts, and the second the
// faces and patches.
void fill_cells(Cutting& cutting);
void link_cells(Cutting& cutting);
// These two link them again.
void centre_slanted_cells(Cutting& cutting);
void merge_small_cells(Cutting& cutting);
// These two throw InputError.
void require_anchors(const Cutting& cutting);
void place_probes(Cutting& cutting);

}  // namespace laplace::heat
