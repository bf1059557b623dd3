// The work models of the heat kernels. The cache is taken to supply a cell's neighbours.
#pragma once

#include "sim/device/work_model.hpp"

namespace laplace::heat {

Cost cost_of_rows(const WorkShape& work);
Cost cost_of_columns(const WorkShape& work);
Cost cost_of_strips(const WorkShape& work);

OwnerMap cells_along_rows(const WorkShape& work);
OwnerMap cells_along_columns(const WorkShape& work);
// For a kernel whose blocks cannot be told from the shape alone.
inline OwnerMap cells_by_device(const WorkShape& /*work*/) {
  return {};
}
OwnerMap cells_in_tiles(const WorkShape& work);
OwnerMap cells_in_strips(const WorkShape& work);

}  // namespace laplace::heat
