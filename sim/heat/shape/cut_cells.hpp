// The finite volumes of a shaped problem.
//
// Each cell has one temperature, at its node: the centroid of what is solid in it, weighted by
// conductivity. Its material is the one with the most latent heat there, or else the one that
// conducts most. The others, and voids, count through weights and lengths, which are worked out at
// the first temperature.
#pragma once

#include "sim/heat/problem/settings.hpp"
#include "sim/heat/shape/cell_shape.hpp"

namespace laplace::heat {

// What one region fills.
struct RegionPart {
  std::vector<int> cells;
  std::vector<double> volumes;
};

// A probe is the sum of these. Each is weight · (a cell's temperature, and for each wall the rise
// towards it over so long a way).
struct ProbeTerm {
  int cell;
  double weight;
  std::array<double, most_walls> lengths;
};

struct CutCells {
  const CellShape& shape(std::size_t i) const { return shapes[shape_numbers[i]]; }
  // Where formulas are taken in the cell that has that centre.
  Coordinates place(std::size_t i, const Coordinates& centre) const {
    return shape_numbers[i] >= first_own_shape ? shape(i).centroid : centre;
  }
  RegionPart part(int region) const;
  std::vector<double> solid_shares() const;

  std::vector<std::uint8_t> owners;  // regions' numbers
  std::vector<int> shape_numbers;
  std::vector<CellShape> shapes;
  std::vector<SurfacePatch> patches;   // by cell
  std::vector<double> region_volumes;  // in m³
  std::vector<double> capacities;      // of each region, in J/m³K
  double solid_volume = 0;
  std::vector<RegionPart> border_parts;  // in the cells that have a shape of their own

  // For explicit steps, a cell that is too small shares the temperature of a neighbour.
  std::vector<int> members;  // of one such group after another
  std::vector<int> first_members{0};

  std::vector<std::vector<ProbeTerm>> probes;
};

// Sets the settings' cut_cells and region_map. Throws InputError.
void cut_cells(Settings& settings, int threads);

}  // namespace laplace::heat
