#pragma once

#include "sim/device/ranks.hpp"
#include "sim/heat/problem/field.hpp"

namespace laplace::heat {

// Of all solid regions with one name. The first three are NaN if they have no cells.
struct RegionReading {
  std::string name;
  double mean, min, max;
  double stored_heat;
};

bool has_named_solids(const Settings& settings);
// For each name in the scene. The field is the rank's slab, and all ranks call it.
std::vector<RegionReading> read_regions(const Settings& settings, const Field& field,
                                        const Ranks& ranks);

}  // namespace laplace::heat
