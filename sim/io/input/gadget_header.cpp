#include "sim/io/input/gadget_header.hpp"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "sim/core/log.hpp"
#include "sim/io/input/body_checks.hpp"

namespace laplace::io {
namespace {

using hdf5::Group;

// The first of these attributes in any group where codes keep them. Empty if there is none.
std::vector<double> find_numbers(const Group& root, std::initializer_list<const char*> names) {
  for (const char* place : {"Units", "Header", "Parameters"}) {
    if (!root.has(place)) continue;
    const Group group = root.group(place);
    for (const char* name : names) {
      if (group.has_attribute(name)) return group.numbers(name);
    }
  }
  return {};
}

double find_sum(const Group& root, const char* name) {
  const std::vector<double> values = find_numbers(root, {name});
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::optional<double> find_unit(const Group& root, std::initializer_list<const char*> names) {
  const std::vector<double> values = find_numbers(root, names);
  if (values.empty()) return std::nullopt;
  if (values.size() == 1 && std::isnormal(values[0]) && values[0] > 0) return values[0];
  throw hdf5::Error(fmt::format("its {} is not one positive number", *names.begin()));
}

// As Gadget and Arepo, GIZMO, and SWIFT name them.
FileUnits read_units(const Group& root) {
  auto length =
      find_unit(root, {"UnitLength_in_cm", "UnitLength_In_CGS", "Unit length in cgs (U_L)"});
  auto mass = find_unit(root, {"UnitMass_in_g", "UnitMass_In_CGS", "Unit mass in cgs (U_M)"});
  auto velocity = find_unit(root, {"UnitVelocity_in_cm_per_s", "UnitVelocity_In_CGS"});
  const auto time = find_unit(root, {"UnitTime_in_s", "Unit time in cgs (U_t)"});
  if (!velocity && length && time) velocity = *length / *time;
  // Codes that have no scale write 1 for each.
  if (length == 1.0 && mass == 1.0 && velocity == 1.0) return {};
  if (length) *length /= 100;
  if (mass) *mass /= 1000;
  if (velocity) *velocity /= 100;
  return {length, mass, velocity};
}

}  // namespace

GadgetHeader read_gadget_header(const Group& root, std::string_view file) {
  if (const double claimed = find_sum(root, "NumPart_ThisFile"); claimed >= 1) {
    require_body_count(claimed, file);
  }
  if (const double parts = find_sum(root, "NumFilesPerSnapshot"); parts > 1) {
    throw hdf5::Error(fmt::format("it is one of a snapshot's {} files: join them first", parts));
  }
  if (const double redshift = find_sum(root, "Redshift"); redshift > 0) {
    warn(
        fmt::format("{} is at redshift {}, and Laplace has no cosmology: comoving values are "
                    "read as physical ones",
                    file, redshift));
  }
  return {find_numbers(root, {"MassTable"}), read_units(root)};
}

}  // namespace laplace::io
