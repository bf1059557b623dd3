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
  double latent_heat = 0;  // in J/m³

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
  // Gets a row's first cell, the places along it of those with a shape of their own, and its lines.
  using RowVisit = std::function<void(const Cell&, std::span<const int>, std::span<const Line>)>;

  // Those places, for each row along an axis.
  struct Rows {
    std::vector<int> places;
    std::vector<int> first;
  };

  Cutting(const Settings& given, int thread_count);

  // On several threads, and only for the rows that have such cells.
  void for_each_row(int axis, const RowVisit& visit) const;
  // Likewise, with the number of each shape but the shared ones.
  void for_each_shape(const std::function<void(int)>& visit) const;

  int number(int i) const { return cells.shape_numbers[i]; }
  Coordinates centre(int i) const;
  Coordinates node(int i) const {
    return number(i) >= first_own_shape ? nodes[number(i)] : centre(i);
  }
  std::span<const SurfacePatch> patches(int i) const {
    const Range own = cells.shape(i).patches;
    return std::span(cells.patches).subspan(own.begin, own.size());
  }
  // Its h over the conductivity, in 1/m, for the field that has the most. It is 0 for a flux, and
  // infinite for a held surface.
  double relative_coefficient(const SurfacePatch& patch) const;
  bool is_void(int region) const { return materials[region].is_void; }
  const UsualMaterial& material_in(int i) const { return materials[cells.owners[i]]; }
  double contact(int one, int other) const { return contacts[one * materials.size() + other]; }
  // From a solid place on the line, over that length, to the node of cell i. What is void on the
  // way counts as the solid before it.
  Resistance resistance(const Line& line, double from, int direction, double length, int i) const;

  const Settings& settings;
  std::vector<Settings> by_field;
  int threads;
  Lattice lattice;
  double cell_volume;
  Lines lines;
  std::vector<UsualMaterial> materials;
  std::vector<double> contacts;
  std::vector<std::vector<Term>> coefficients;  // of each field's surfaces
  std::vector<Term> diffusivities;              // of coupled fields
  std::array<Rows, 3> rows;

  // These go by the number of a shape.
  std::vector<int> shaped_cells;
  std::vector<double> conductances;  // the conductivity times the volume
  std::vector<Coordinates> nodes;    // where the temperature stands
  std::vector<std::uint8_t> are_cut;
  std::vector<int> hosts;  // the shape whose temperature it shares; usually itself

  CutCells cells;
};

// In this order. The first finds the cells that need a shape of their own, the second what is in
// them, and the third their faces and patches.
void number_shapes(Cutting& cutting);
void fill_cells(Cutting& cutting);
void link_cells(Cutting& cutting);
// These two link them again.
void centre_slanted_cells(Cutting& cutting);
void merge_small_cells(Cutting& cutting);
// These throw InputError.
void check_regions(const Cutting& cutting);
void require_anchors(const Cutting& cutting);
void place_probes(Cutting& cutting);

}  // namespace laplace::heat
