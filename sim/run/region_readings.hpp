// The readings of a heat scene's voids and named regions.
#pragma once

#include "sim/heat/problem/region_readings.hpp"
#include "sim/heat/steppers/stepper.hpp"
#include "sim/run/solver.hpp"

namespace laplace {

// Voids with one name count as one.
void add_void_readings(Diagnostics& readings, const heat::Settings& settings,
                       const std::vector<heat::VoidReading>& voids);
void add_region_readings(Diagnostics& readings, const heat::Settings& settings,
                         const std::vector<heat::RegionReading>& regions);

}  // namespace laplace
