// Formulas under `sampling = "average"`.
#pragma once

#include "sim/heat/problem/settings.hpp"

namespace laplace::heat {

// A term that, anywhere in a cell, is the mean of the given one over that cell. With a wall's
// number, it is the mean over the cell's face on that wall.
Term average_over_cells(const Term& term, const Settings& settings, int wall = -1);

}  // namespace laplace::heat
