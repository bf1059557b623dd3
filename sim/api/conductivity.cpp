#include "sim/api/conductivity.hpp"

#include <fmt/format.h>

#include "sim/api/arrays.hpp"
#include "sim/core/error.hpp"
#include "sim/heat/solve/effective_conductivity.hpp"
#include "sim/io/grids/region_files.hpp"
#include "sim/run/planning.hpp"
#include "sim/run/simulation.hpp"

namespace laplace {
namespace {

struct Phases {
  heat::Composite composite;
  std::vector<double> labels;
  std::vector<std::int64_t> counts;
};

double conductivity_of(double label, const std::map<double, double>& given) {
  if (label != std::round(label))
    throw InputError(
        fmt::format("the volume has the value {:.6g}, and labels are whole numbers", label));
  if (given.empty()) return label == 0 ? 0 : 1;
  const auto found = given.find(label);
  if (found == given.end())
    throw InputError(
        fmt::format("the volume has the label {}, which has been given no conductivity", label));
  if (found->second == 0 || (found->second >= 1e-100 && found->second <= 1e100))
    return found->second;
  throw InputError(
      fmt::format("the conductivity of the label {} is {}: it must be 0, or from 1e-100 to 1e100",
                  label, found->second));
}

Phases find_phases(const heat::Field& field, const std::map<double, double>& given) {
  Phases found{{field.nz > 1 ? 3 : (field.ny > 1 ? 2 : 1), field.cells()}};
  found.composite.phases.reserve(field.cell_count());
  std::size_t phase = 0;
  for (const double label : std::get<std::vector<double>>(field.values)) {
    if (found.labels.empty() || found.labels[phase] != label)
      phase = std::ranges::find(found.labels, label) - found.labels.begin();
    if (phase == found.labels.size()) {
      if (phase > UINT8_MAX)
        throw InputError("the volume has more than 256 labels: segment it first");
      found.composite.conductivities.push_back(conductivity_of(label, given));
      found.labels.push_back(label);
      found.counts.push_back(0);
    }
    ++found.counts[phase];
    found.composite.phases.push_back(static_cast<std::uint8_t>(phase));
  }
  return found;
}

std::vector<int> read_axes(std::string_view names, int dimensions) {
  const std::string_view known = std::string_view("xyz").substr(0, dimensions);
  std::vector<int> axes;
  for (const char name : names.empty() ? known : names) {
    if (known.find(name) == std::string_view::npos)
      throw InputError(fmt::format("the volume has the axes {}, and no '{}'", known, name));
    axes.push_back(static_cast<int>(known.find(name)));
  }
  return axes;
}

Placement place_composite(const heat::Composite& composite, const io::Overrides& overrides) {
  constexpr double bytes_a_cell = 100;
  const auto cells = static_cast<double>(composite.phases.size());
  if (cells > 1e9) throw InputError("the volume has more than the limit of 1,000,000,000 cells");
  Compute compute = io::parse_scene("heat.cells = [1]", "the options", overrides).compute;
  compute.precision = Precision::float64;
  Placement placement = place(compute, heat_kernels(),
                              {.cpu_kernel = "cpu-simd",
                               .for_gpu = [](const Device& /*gpu*/) { return GpuChoice{"direct"}; },
                               .too_small_for_a_gpu = cells <= 1e5});
  require_memory(placement.device, bytes_a_cell * cells, "the volume");
  return placement;
}

}  // namespace

Json compute_conductivity(const ConductivityRequest& request) {
  if (!(request.tolerance >= 1e-12 && request.tolerance < 1))
    throw InputError("the tolerance must be from 1e-12 to below 1");
  const auto* file = std::get_if<std::filesystem::path>(&request.labels);
  const Phases phases = find_phases(
      file != nullptr ? io::read_labels(*file)
                      : read_temperatures(std::get<ArrayView>(request.labels), "labels"),
      request.conductivities);
  const heat::Composite& composite = phases.composite;
  const std::vector<int> axes = read_axes(request.axes, composite.dimensions);
  const Placement placement = place_composite(composite, request.overrides);

  Json report{{"cells", std::vector(composite.cells.begin(),
                                    composite.cells.begin() + composite.dimensions)},
              {"device", placement.device.id()},
              {"device_name", placement.device.name}};
  double mean = 0;
  for (std::size_t k = 0; k < phases.labels.size(); ++k) {
    const double share =
        static_cast<double>(phases.counts[k]) / static_cast<double>(composite.phases.size());
    mean += share * composite.conductivities[k];
    report["phases"][fmt::format("{:.0f}", phases.labels[k])] = {
        {"conductivity", composite.conductivities[k]}, {"share", share}};
  }
  const GpuScope scope(placement.device.place());
  const auto found =
      find_effective_conductivity(composite, axes, request.tolerance, placement, [&] {
        if (request.should_stop && request.should_stop()) throw StepInterrupted();
      });
  for (std::size_t k = 0; k < axes.size(); ++k) {
    const std::string name(1, "xyz"[axes[k]]);
    report["conductivity"][name] = found[k].value;
    report["tortuosity"][name] = found[k].value > 0 ? Json(mean / found[k].value) : Json();
    report["iterations"][name] = found[k].iterations;
    report["seconds"][name] = found[k].seconds;
  }
  return report;
}

}  // namespace laplace
