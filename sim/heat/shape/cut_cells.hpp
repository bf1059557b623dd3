// The finite volumes of a shaped problem.
//
// Each cell has one temperature, at its node: the centroid of what is solid in it, weighted by
// conductivity. Its material is the one that conducts most there. The others, and voids, count
// through weights and lengths, which are worked out at the first temperature.
//
// Volumes and areas are over the volume of a mean cell. A length is that of the cell's own material
// which would resist as much as the way from the node to a face.
#pragma once

#include "sim/heat/problem/settings.hpp"
#include "sim/heat/shape/patch.hpp"

namespace laplace::heat {

// What one region fills.
struct RegionPart {
  std::vector<int> cells;
  std::vector<double> volumes;
  double total = 0;  // in m³
};

// A probe is the sum of these. Each is weight · (a cell's temperature, and for each wall the rise
// towards it over so long a way).
struct ProbeTerm {
  int cell;
  double weight;
  std::array<double, most_walls> lengths;
};

struct CutCells {
  std::vector<std::uint8_t> owners;  // regions' numbers
  std::vector<Coordinates> nodes;
  std::vector<double> volumes;  // 0 in a void
  std::vector<double> solid;    // the share of each cell; empty with no voids
  std::vector<double> weights;  // the volume of the owner that would hold as much heat
  std::vector<RegionPart> parts;
  std::array<std::vector<double>, most_walls> areas, lengths;  // of the face towards each wall
  std::array<std::vector<double>, 3>
      contacts;                       // at the high face, in m²K/W; empty if there are none
  std::vector<SurfacePatch> patches;  // by cell
  std::vector<int> first_patches;     // of each cell, and one more

  // For explicit steps, a cell that is too small shares the temperature of a neighbour.
  std::vector<int> members;  // of one such group after another
  std::vector<int> first_members{0};

  std::vector<std::vector<ProbeTerm>> probes;
};

// Sets the settings' cut_cells and region_map. Throws InputError.
void cut_cells(Settings& settings, int threads);

}  // namespace laplace::heat
