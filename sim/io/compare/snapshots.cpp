#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/io/compare/arrays.hpp"
#include "sim/io/compare/compare.hpp"
#include "sim/io/compare/quantities.hpp"
#include "sim/io/compare/snapshot_files.hpp"
#include "sim/io/files.hpp"

namespace laplace::io {
namespace {

using hdf5::Shape;
using hdf5::Type;

// Calls visit(start, extent) for blocks of bounded size that cover `shape` in row-major order.
void for_each_block(const Shape& shape,
                    const std::function<void(const Shape&, const Shape&)>& visit) {
  if (hdf5::element_count(shape) == 0) return;
  const Shape block = hdf5::leading_block(shape, std::uint64_t{1} << 20U);
  for (Shape start(shape.size());;) {
    Shape extent(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      extent[axis] = std::min(block[axis], shape[axis] - start[axis]);
    }
    visit(start, extent);
    std::size_t axis = shape.size();
    for (; axis > 0 && start[axis - 1] + block[axis - 1] >= shape[axis - 1]; --axis) {
      start[axis - 1] = 0;
    }
    if (axis == 0) return;
    start[axis - 1] += block[axis - 1];
  }
}

double largest_magnitude(const JoinedDataset& dataset) {
  double largest = 0;
  for_each_block(dataset.shape(), [&](const Shape& start, const Shape& extent) {
    for (const double value : dataset.read_reals(start, extent)) {
      if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
    }
  });
  return largest;
}

void tally_labels(Tally& tally, const JoinedDataset& found, const JoinedDataset& reference) {
  for_each_block(reference.shape(), [&](const Shape& start, const Shape& extent) {
    const std::vector<long double> a = found.read_labels(start, extent);
    const std::vector<long double> b = reference.read_labels(start, extent);
    for (std::size_t k = 0; k < b.size(); ++k) tally.add_label(a[k], b[k]);
  });
}

// `solid` is the reference's share of each cell, if it has voids.
void tally_numbers(Tally& tally, const JoinedDataset& found, const JoinedDataset& reference,
                   const JoinedDataset* solid) {
  for_each_block(reference.shape(), [&](const Shape& start, const Shape& extent) {
    const std::vector<double> a = found.read_reals(start, extent);
    const std::vector<double> b = reference.read_reals(start, extent);
    const std::vector<double> shares =
        solid != nullptr ? solid->read_reals(start, extent) : std::vector<double>();
    for (std::size_t k = 0; k < b.size(); ++k) {
      const bool is_void =
          solid != nullptr && shares[k] == 0 && std::isnan(a[k]) && std::isnan(b[k]);
      is_void ? tally.add(0, 0) : tally.add(a[k], b[k]);
    }
  });
}

Difference compare_datasets(const std::string& name, const JoinedDataset& found,
                            const JoinedDataset& reference, Tolerance tolerance,
                            const std::optional<JoinedDataset>& solid) {
  if (found.shape() != reference.shape())
    return shapes_differ(name, found.shape(), reference.shape());
  const bool is_text = reference.type() == Type::text;
  if (is_text != (found.type() == Type::text)) {
    return {.name = name, .problem = "one holds text, and the other numbers"};
  }
  Tally tally(tolerance, tolerance.scale > 0 && !is_text ? largest_magnitude(reference) : 0);
  if (is_text) {
    const std::vector<std::string> a = found.read_texts();
    const std::vector<std::string> b = reference.read_texts();
    for (std::size_t k = 0; k < b.size(); ++k) tally.add_exact(a[k] == b[k], 0, 0);
  } else if (name.ends_with("ParticleIDs") || name == "Type" || name == "Region" ||
             (!found.is_real() && !reference.is_real())) {
    tally_labels(tally, found, reference);
  } else {
    tally_numbers(tally, found, reference,
                  solid && solid->shape() == reference.shape() ? &*solid : nullptr);
  }
  return tally.result(name, reference.shape());
}

std::optional<Difference> compare_mass_tables(const SnapshotFiles& found,
                                              const SnapshotFiles& reference,
                                              const CompareOptions& options) {
  const std::size_t types = std::max(found.mass_table.size(), reference.mass_table.size());
  std::array tables{found.mass_table, reference.mass_table};
  for (std::vector<double>& table : tables) table.resize(types);
  if (tables[0] == tables[1] && tables[0] == std::vector<double>(types)) return std::nullopt;
  if (const auto conflict = unit_conflict(name_unit(found.units, Dimension::mass),
                                          name_unit(reference.units, Dimension::mass))) {
    return Difference{.name = "MassTable", .problem = *conflict};
  }
  return compare_arrays({"MassTable", {types}, tables[0]}, {"MassTable", {types}, tables[1]},
                        options.tolerance_for("MassTable"));
}

Difference missing_from(const SnapshotFiles& side, const std::string& name) {
  return {.name = name, .problem = "missing from " + side.file.string()};
}

// As `export` writes them, against a snapshot that has them all in one group.
void refuse_regrouped_bodies(const SnapshotFiles& by_type, const SnapshotFiles& together) {
  const auto is_in_other_group = [](const std::string& name) {
    return name.starts_with("PartType") && !name.starts_with("PartType1/");
  };
  if (!together.datasets.contains("PartType1/Type") || !together.parts.front().root.has("Run") ||
      std::ranges::none_of(by_type.datasets, is_in_other_group)) {
    return;
  }
  throw InputError(
      fmt::format("{0} has a group for each type, and {1} has all types in one: `laplace export` "
                  "{1} as .csv or "
                  ".hdf5, and compare that",
                  by_type.file.string(), together.file.string()));
}

}  // namespace

std::vector<Difference> compare_snapshots(const path& found, const path& reference,
                                          const CompareOptions& options) {
  const SnapshotFiles a = open_snapshot_files(found);
  const SnapshotFiles b = open_snapshot_files(reference);
  refuse_regrouped_bodies(a, b);
  refuse_regrouped_bodies(b, a);
  std::vector<Difference> all;
  if (a.time && b.time) {
    Tolerance tolerance = options.tolerance_for("Time");
    tolerance.ulps = time_ulps;
    Tally tally(tolerance, std::abs(*b.time));
    tally.add(*a.time, *b.time);
    all.push_back(tally.result("Time", {}));
  } else if (a.time || b.time) {
    all.push_back(missing_from(a.time ? b : a, "Time"));
  }
  if (const auto masses = compare_mass_tables(a, b, options)) all.push_back(*masses);

  std::set<std::string> datasets = a.datasets;
  datasets.insert(b.datasets.begin(), b.datasets.end());
  for (const std::string& dataset : datasets) {
    const bool is_usual = dataset.starts_with("PartType1/") || dataset.starts_with("Heat/");
    const std::string name = is_usual ? dataset.substr(dataset.find('/') + 1) : dataset;
    if (!a.datasets.contains(dataset) || !b.datasets.contains(dataset)) {
      all.push_back(missing_from(a.datasets.contains(dataset) ? b : a, name));
      continue;
    }
    try {
      const auto conflict = unit_conflict(a.unit_of(dataset), b.unit_of(dataset));
      all.push_back(conflict ? Difference{.name = name, .problem = *conflict}
                             : compare_datasets(name, a.dataset(dataset), b.dataset(dataset),
                                                options.tolerance_for(name),
                                                b.datasets.contains("Heat/Solid")
                                                    ? std::optional(b.dataset("Heat/Solid"))
                                                    : std::nullopt));
    } catch (const hdf5::Error& error) {
      throw InputError(fmt::format("cannot read {} from {} and {}: {}", dataset, found.string(),
                                   reference.string(), error.what()));
    }
  }
  return all;
}

}  // namespace laplace::io
