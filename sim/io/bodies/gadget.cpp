#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/io/bodies/body_checks.hpp"
#include "sim/io/bodies/gadget_attributes.hpp"
#include "sim/io/bodies/gadget_parts.hpp"
#include "sim/io/bodies/readers.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/snapshot/slabs.hpp"
#include "sim/io/text/text_file.hpp"

namespace laplace::io {
namespace {

using hdf5::Dataset;
using hdf5::Group;
using hdf5::Shape;

// The bodies of one type in one file.
struct Family {
  std::string name;
  Group group;
  std::size_t count;
  Range kept;  // of its bodies, those in the rank's slab
  int first;   // the place of those in the slab

  template <class Value>
  std::span<Value> share_of(std::vector<Value>& values) const {
    return std::span(values).subspan(first, kept.size());
  }
};

std::string family_name(std::size_t type) {
  return fmt::format("PartType{}", type);
}

Dataset open_shaped(const Family& family, const std::string& name, const Shape& expected) {
  Dataset dataset = family.group.dataset(name);
  if (dataset.shape() == expected) return dataset;
  throw hdf5::Error(fmt::format("{}/{} has shape ({}), not ({})", family.name, name,
                                fmt::join(dataset.shape(), ", "), fmt::join(expected, ", ")));
}

// Null if the family has none of these datasets.
const char* first_present(const Family& family, std::initializer_list<const char*> names) {
  const auto* found =
      std::ranges::find_if(names, [&](const char* name) { return family.group.has(name); });
  return found != names.end() ? *found : nullptr;
}

// Whether they are all usable.
bool read_ids(const Family& family, std::span<std::uint64_t> ids) {
  if (!family.group.has("ParticleIDs")) return false;
  const Dataset dataset = open_shaped(family, "ParticleIDs", {family.count});
  read_rows(dataset, family.kept, hdf5::Type::uint64, ids.data());
  if (dataset.type() == hdf5::Type::uint64 || dataset.type() == hdf5::Type::uint32) return true;
  // HDF5 has turned negative ids into 0, and rounded fractions.
  std::vector<double> stored(ids.size());
  read_rows(dataset, family.kept, hdf5::Type::float64, stored.data());
  return std::ranges::all_of(
      stored, [](double id) { return id >= 0 && id < 0x1p64 && id == std::floor(id); });
}

// Bodies must not start at rest because their velocities have another name.
void refuse_other_vectors(const Family& family) {
  for (const std::string& name : family.group.dataset_paths()) {
    const bool is_other = name != "Coordinates" && !name.starts_with("Acceleration") &&
                          family.group.dataset(name).shape() == Shape{family.count, 3};
    const std::string word = lower_case(name);
    if (!is_other && !word.starts_with("vel") && word != "vx") continue;
    throw hdf5::Error(fmt::format(
        "{} has no Velocities, and its {} may hold them: add a dataset Velocities of shape ({}, 3)",
        family.name, excerpt(name), family.count));
  }
}

// Datasets may each have a unit of their own. This brings those of one dimension to the first's.
template <class Value>
class CommonUnit {
 public:
  void add(std::span<Value> values, const DatasetUnit& unit) {
    datasets_.push_back({values, unit.in_si});
    has_scale_ = has_scale_ || (unit.in_si && !unit.may_mean_no_scale);
  }
  bool has_scale() const { return has_scale_; }

  // `header` is the unit of those that name none.
  std::optional<double> unify(std::optional<double> header) const {
    constexpr double float32_rounding = 1e-6;
    std::optional<double> common;
    for (auto [values, unit] : datasets_) {
      if (!unit || (header && std::abs(*unit / *header - 1) < float32_rounding)) unit = header;
      if (!common) common = unit;
      if (!unit || unit == common) continue;
      for (Value& value : values) value = *unit / *common * value;
    }
    return common ? common : header;
  }

 private:
  std::vector<std::pair<std::span<Value>, std::optional<double>>> datasets_;
  bool has_scale_ = false;
};

class GadgetReader {
 public:
  GadgetReader(const std::vector<GadgetPart>& parts, const GadgetHeader& header, std::string name,
               bool reads_radii, const Ranks& ranks)
      : header_(header),
        name_(std::move(name)),
        bodies_(make_room_for(parts, name_, ranks)),
        slab_(gravity::BodySlab::of(ranks.total(bodies_.size()), ranks)),
        reads_radii_(reads_radii) {}

  void read_part(const Group& root, const GadgetPart& part) {
    for (std::size_t type = 0; type < part.first.size(); ++type) {
      if (part.header.counts[type] == 0) continue;
      const auto first = static_cast<int>(part.first[type]);
      const Range kept = slab_.from(first).among(static_cast<int>(part.header.counts[type]));
      const Family family{family_name(type), root.group(family_name(type)),
                          part.header.counts[type], kept,
                          std::clamp(first - slab_.kept.begin, 0, bodies_.size())};
      read_vectors(family, "Coordinates", Dimension::length, bodies_.position, length_);
      if (const char* name = first_present(family, {"Velocities", "Velocity"})) {
        read_vectors(family, name, Dimension::velocity, bodies_.velocity, velocity_);
      } else {
        refuse_other_vectors(family);
        say_once(note, family.name + " has no Velocities, so it starts at rest");
      }
      read_masses(family, part.header.table_mass(type));
      if (!read_ids(family, family.share_of(bodies_.id))) ids_are_usable_ = false;
      read_names(family);
      if (reads_radii_) read_radii(family);
    }
  }

  gravity::Bodies finish(gravity::Settings& settings) {
    settle_ids(bodies_, ids_are_usable_, name_, slab_);
    require_possible_values(bodies_, name_);
    warn_of_ignored_physics(header_, bodies_, name_);
    honour_units(unify_units(), bodies_, settings, name_);
    return std::move(bodies_);
  }

 private:
  // Each file of a snapshot would repeat it.
  void say_once(void (*say)(std::string_view), const std::string& message) {
    if (said_.insert(message).second) say(name_ + ": " + message);
  }

  DatasetUnit unit_of(const Dataset& dataset, const std::string& place, Dimension dimension) {
    DatasetUnit unit = read_dataset_unit(dataset, dimension);
    if (!unit.unknown.empty()) {
      say_once(warn, fmt::format("the unit '{}' of {} is not a known unit of {}, and is ignored",
                                 excerpt(unit.unknown), place, name_of(dimension)));
    }
    if (unit.has_h && header_.hubble == 0) {
      say_once(warn, "its units have a factor of h, and the values are read as if h were 1");
    }
    return unit;
  }

  void read_vectors(const Family& family, const std::string& name, Dimension dimension,
                    std::vector<Vec3>& all, CommonUnit<Vec3>& common) {
    const Dataset dataset = open_shaped(family, name, {family.count, 3});
    read_rows(dataset, family.kept, hdf5::Type::float64, family.share_of(all).data());
    common.add(family.share_of(all), unit_of(dataset, family.name + "/" + name, dimension));
  }

  void read_masses(const Family& family, double table_mass) {
    const std::span masses = family.share_of(bodies_.mass);
    // A black hole's other masses leave out its reservoir of gas.
    if (const char* name = first_present(family, {"Masses", "Mass", "DynamicalMasses"})) {
      const std::string place = family.name + "/" + name;
      const Dataset dataset = open_shaped(family, name, {family.count});
      read_rows(dataset, family.kept, hdf5::Type::float64, masses.data());
      const bool is_placeholder =
          table_mass != 0 &&
          !slab_.ranks->any(std::ranges::any_of(masses, [](double mass) { return mass != 0; }));
      constexpr double rounding = 1e-6;
      const auto differs = [&](double mass) { return std::abs(mass / table_mass - 1) > rounding; };
      if (table_mass != 0 && std::ranges::any_of(masses, differs)) {
        say_once(warn,
                 fmt::format("MassTable has {} and {} has {}. Keep only one", table_mass, place,
                             is_placeholder ? "zeros, so MassTable is used"
                                            : "other values, which are used, though Gadget "
                                              "would use MassTable"));
      }
      if (!is_placeholder) return mass_.add(masses, unit_of(dataset, place, Dimension::mass));
    }
    if (table_mass == 0) {
      throw hdf5::Error(family.name + " has no Masses, and no mass in /Header's MassTable");
    }
    std::ranges::fill(masses, table_mass);
    mass_.add(masses, {});
  }

  void read_names(const Family& family) {
    if (!family.group.has("Name")) return;
    const Dataset names = family.group.dataset("Name");
    if (names.type() != hdf5::Type::text || names.shape() != Shape{family.count}) return;
    bodies_.name.resize(bodies_.mass.size());
    std::ranges::copy(std::span<const std::string>(names.read_texts())
                          .subspan(family.kept.begin, family.kept.size()),
                      family.share_of(bodies_.name).begin());
  }

  void read_radii(const Family& family) {
    if (!family.group.has("Radius")) return;
    const Dataset radii = open_shaped(family, "Radius", {family.count});
    const auto unit = unit_of(radii, family.name + "/Radius", Dimension::length).in_si;
    const Dataset positions = family.group.dataset("Coordinates");
    if (unit && unit != read_dataset_unit(positions, Dimension::length).in_si)
      throw hdf5::Error(family.name + "/Radius must be in the unit of the Coordinates");
    bodies_.radius.resize(bodies_.mass.size());
    read_rows(radii, family.kept, hdf5::Type::float64, family.share_of(bodies_.radius).data());
    radius_.add(family.share_of(bodies_.radius), read_dataset_unit(positions, Dimension::length));
  }

  FileUnits unify_units() const {
    const FileUnits& stated = header_.units;
    if (!stated.names_any() && !length_.has_scale() && !mass_.has_scale() &&
        !velocity_.has_scale()) {
      return stated;
    }
    FileUnits units{length_.unify(stated.length), mass_.unify(stated.mass),
                    velocity_.unify(stated.velocity), stated.g};
    const auto radius_unit = radius_.unify(stated.length);
    if (!bodies_.radius.empty() && radius_unit != units.length)
      throw InputError(name_ +
                       ": its groups differ in their unit of length, and only some have radii");
    // The header's G is in the header's units.
    const auto before = stated.implied_g();
    if (units.g && before) *units.g *= units.implied_g().value_or(*before) / *before;
    return units;
  }

  const GadgetHeader& header_;
  std::string name_;
  gravity::Bodies bodies_;
  gravity::BodySlab slab_;
  bool reads_radii_;
  CommonUnit<Vec3> length_;
  CommonUnit<double> radius_;
  CommonUnit<double> mass_;
  CommonUnit<Vec3> velocity_;
  bool ids_are_usable_ = true;
  std::set<std::string> said_;
};

}  // namespace

// Headers are often wrong about the counts, so they come from the shapes.
GadgetHeader read_gadget_header(const path& file) {
  return with_hdf5_input(file, [&](const Group& root) {
    constexpr std::size_t most_types = 64;
    std::vector<std::uint64_t> counts(most_types);
    std::vector<std::size_t> unread_types;
    for (std::size_t type = 0; type < most_types; ++type) {
      if (!root.has(family_name(type))) continue;
      const Group group = root.group(family_name(type));
      if (group.has("Coordinates")) {
        const Dataset coordinates = group.dataset("Coordinates");
        const Shape shape = coordinates.shape();
        counts[type] = shape.empty() ? 1 : shape[0];
        if (counts[type] > 0) require_body_count(static_cast<double>(counts[type]), file.string());
        coordinates.require_whole();
      } else if (group.has("Masses") || group.has("Velocities")) {
        throw hdf5::Error(family_name(type) + " has no Coordinates");
      } else {
        // Arepo's tracers have ids and no place of their own.
        unread_types.push_back(type);
      }
    }
    GadgetHeader header = read_gadget_attributes(root, unread_types, file.string());
    header.counts = std::move(counts);
    if (header.held() == 0 && header.files <= 1) {
      throw hdf5::Error("it has no bodies under /PartTypeN/Coordinates");
    }
    return header;
  });
}

gravity::Bodies read_gadget(const path& file, gravity::Settings& settings, const Ranks& ranks) {
  const std::vector<GadgetPart> parts =
      find_gadget_parts(file, read_gadget_header(file), read_gadget_header);
  GadgetReader reader(parts, parts.front().header, file.string(), settings.removal.has_collisions(),
                      ranks);
  for (const GadgetPart& part : parts) {
    with_hdf5_input(part.file, [&](const Group& root) { reader.read_part(root, part); });
  }
  return reader.finish(settings);
}

}  // namespace laplace::io
