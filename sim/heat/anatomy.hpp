// The work models of the heat kernels. The cache is taken to supply a cell's neighbours.
#pragma once

#include "sim/core/anatomy.hpp"

namespace laplace::heat {

Cost cost_of_rows(const Division& work);
Cost cost_of_columns(const Division& work);
Cost cost_of_strips(const Division& work);

OwnerMap cells_along_rows(const Division& work);
OwnerMap cells_along_columns(const Division& work);
OwnerMap cells_in_tiles(const Division& work);
OwnerMap cells_in_strips(const Division& work);

}  // namespace laplace::heat
