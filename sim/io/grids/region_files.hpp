// The files that give a heat scene's regions their forms.
#pragma once

#include "sim/device/ranks.hpp"
#include "sim/heat/problem/field.hpp"

namespace laplace::io {

// The whole numbers of a picture or a volume, as a float64 field. Throws InputError.
heat::Field read_labels(const std::filesystem::path& file);

// Settings whose regions have labels get those from the regions_file, and its cells if they left
// those out. Throws InputError.
void read_label_file(heat::Settings& settings, const std::filesystem::path& folder);

// Reads the other files, and finds the regions' cells. `stored` is the field of a snapshot of this
// very scene, which has its own copy of them all; or null. Throws InputError.
void load_regions(heat::Settings& settings, const std::filesystem::path& folder,
                  const heat::Field* stored, const Placement& placement);

}  // namespace laplace::io
