// Walls as the kernels see them, and the time steps that they allow.
#pragma once

#include <vector>

#include "sim/heat/settings.hpp"

namespace laplace::heat {

// Every kind of wall but a periodic one is a ghost cell: gain * (the cell inside) + offset.
struct GhostRule {
  double gain = 0;
  std::vector<double> offsets;  // one for each cell along the wall
};

// Throws InputError where the wall's value is not finite.
GhostRule ghost_rule(const Settings& settings, std::size_t wall);

// No stable step adds more than this to a cell through the walls.
double largest_wall_input(const Settings& settings);

// Above this dt, errors grow without bound. Infinite for one insulated cell.
double stability_limit(const Settings& settings);

// At this dt no cell overshoots its neighbours, with a tenth to spare.
double safe_dt(const Settings& settings);

}  // namespace laplace::heat
