// The effective conductivity and the tortuosity factor of a labelled picture or volume.
#pragma once

#include <functional>
#include <map>

#include "sim/device/array_view.hpp"
#include "sim/run/report.hpp"
#include "sim/scene/scene_file.hpp"

namespace laplace {

struct ConductivityRequest {
  std::variant<std::filesystem::path, ArrayView> labels;
  // By label. If it is empty, 0 does not conduct, and any other label has 1.
  std::map<double, double> conductivities;
  std::string axes;  // as "xz"; empty for all
  double tolerance = 1e-4;
  io::Overrides overrides;  // of [compute]
  // Asked between iterations. A yes throws StepInterrupted.
  std::function<bool()> should_stop;
};

// Throws InputError or RunError.
Json compute_conductivity(const ConductivityRequest& request);

}  // namespace laplace
