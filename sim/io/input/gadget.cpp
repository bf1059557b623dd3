#include "sim/io/input/gadget.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/log.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/input/body_checks.hpp"
#include "sim/io/input/gadget_header.hpp"

namespace laplace::io {
namespace {

using hdf5::Dataset;
using hdf5::Group;
using hdf5::Shape;

struct Family {
  std::int32_t type;
  std::string name;
  Group group;
  std::uint64_t count;
};

// Headers are often wrong about the counts, so they come from the shapes.
std::vector<Family> find_families(const Group& root) {
  constexpr std::int32_t most_types = 64;
  std::vector<Family> families;
  for (std::int32_t type = 0; type < most_types; ++type) {
    const std::string name = fmt::format("PartType{}", type);
    if (!root.has(name)) continue;
    Group group = root.group(name);
    if (!group.has("Coordinates")) {
      // Arepo's tracers have ids and no place of their own.
      if (!group.has("Masses") && !group.has("Velocities")) continue;
      throw hdf5::Error(name + " has no Coordinates");
    }
    const Shape shape = group.dataset("Coordinates").shape();
    const std::uint64_t count = shape.empty() ? 1 : shape[0];
    if (count > 0) families.push_back({type, name, std::move(group), count});
  }
  if (families.empty()) throw hdf5::Error("it has no bodies under /PartTypeN/Coordinates");
  return families;
}

Dataset open_shaped(const Family& family, const std::string& name, const Shape& expected) {
  Dataset dataset = family.group.dataset(name);
  if (dataset.shape() == expected) return dataset;
  throw hdf5::Error(fmt::format("{}/{} has shape ({}), not ({})", family.name, name,
                                fmt::join(dataset.shape(), ", "), fmt::join(expected, ", ")));
}

// Grows `values` by the family's count, and returns the new part.
template <class Value>
std::span<Value> extend(std::vector<Value>& values, const Family& family) {
  values.resize(values.size() + family.count);
  return std::span(values).last(family.count);
}

// Null if the family has none of these datasets.
const char* first_present(const Family& family, std::initializer_list<const char*> names) {
  const auto* found =
      std::ranges::find_if(names, [&](const char* name) { return family.group.has(name); });
  return found != names.end() ? *found : nullptr;
}

void read_masses(const Family& family, const GadgetHeader& header, std::span<double> masses) {
  const auto type = static_cast<std::size_t>(family.type);
  // A black hole's other masses leave out its reservoir of gas.
  if (const char* name = first_present(family, {"Masses", "Mass", "DynamicalMasses"})) {
    open_shaped(family, name, {family.count}).read(hdf5::Type::float64, masses.data());
  } else if (type < header.mass_table.size() && header.mass_table[type] != 0) {
    std::ranges::fill(masses, header.mass_table[type]);
  } else {
    throw hdf5::Error(family.name + " has no Masses, and no mass in /Header's MassTable");
  }
}

// Whether they are all usable.
bool read_ids(const Family& family, std::span<std::uint64_t> ids) {
  if (!family.group.has("ParticleIDs")) return false;
  const Dataset dataset = open_shaped(family, "ParticleIDs", {family.count});
  dataset.read(hdf5::Type::uint64, ids.data());
  if (dataset.type() == hdf5::Type::uint64 || dataset.type() == hdf5::Type::uint32) return true;
  // HDF5 has turned negative ids into 0, and rounded fractions.
  return std::ranges::all_of(dataset.read<double>(), [](double id) {
    return id >= 0 && id < 0x1p64 && id == std::floor(id);
  });
}

gravity::Bodies read_families(const Group& root, const GadgetHeader& header,
                              const std::string& file) {
  const std::vector<Family> families = find_families(root);
  double total = 0;
  for (const Family& family : families) total += static_cast<double>(family.count);
  require_body_count(total, file);
  gravity::Bodies bodies = reserve_bodies(static_cast<std::size_t>(total), file);
  bool ids_are_usable = true;
  for (const Family& family : families) {
    open_shaped(family, "Coordinates", {family.count, 3})
        .read(hdf5::Type::float64, extend(bodies.position, family).data());
    const std::span<Vec3> velocities = extend(bodies.velocity, family);
    if (const char* name = first_present(family, {"Velocities", "Velocity"})) {
      open_shaped(family, name, {family.count, 3}).read(hdf5::Type::float64, velocities.data());
    } else {
      note(fmt::format("{}: {} has no Velocities, so it starts at rest", file, family.name));
    }
    read_masses(family, header, extend(bodies.mass, family));
    if (!read_ids(family, extend(bodies.id, family))) ids_are_usable = false;
    std::ranges::fill(extend(bodies.type, family), family.type);
  }
  settle_ids(bodies, ids_are_usable, file);
  require_possible_values(bodies, file);
  return bodies;
}

}  // namespace

gravity::Bodies read_gadget(const path& file, gravity::Settings& settings) {
  return with_hdf5_input(file, [&](const Group& root) {
    const GadgetHeader header = read_gadget_header(root, file.string());
    gravity::Bodies bodies = read_families(root, header, file.string());
    honour_units(header.units, bodies, settings, file.string());
    return bodies;
  });
}

}  // namespace laplace::io
