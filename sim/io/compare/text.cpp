#include "sim/io/compare/text.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/text.hpp"
#include "sim/io/compare/arrays.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/input/numeric_table.hpp"

namespace laplace::io {
namespace {

bool holds_table(const path& file) {
  if (!hdf5::is_hdf5(file)) return has_header(file);
  return with_hdf5_input(file, [](const hdf5::Group& root) { return !root.has("Heat"); });
}

bool is_heat_snapshot(const path& file) {
  return hdf5::is_hdf5(file) && !holds_table(file);
}

bool is_label(const Array& column) {
  return column.name == "id" || column.name == "type";
}

Difference compare_arrays(const Array& found, const Array& reference, Tolerance tolerance) {
  if (found.shape != reference.shape)
    return shapes_differ(reference.name, found.shape, reference.shape);
  if (!found.unit.empty() && !reference.unit.empty() &&
      lower_case(found.unit) != lower_case(reference.unit)) {
    return {.name = reference.name,
            .problem = fmt::format("the units differ: {} against {}", found.unit, reference.unit)};
  }
  double largest = 0;
  for (const double value : reference.values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  Tally tally(is_label(reference) ? Tolerance{} : tolerance, largest);
  for (std::size_t k = 0; k < reference.values.size(); ++k) {
    tally.add(found.values[k], reference.values[k]);
  }
  return tally.result(reference.name, reference.shape);
}

Comparison compare_grids(const path& found, const path& reference, const CompareOptions& options) {
  Array a = read_grid(found);
  Array b = read_grid(reference);
  const bool a_is_text = !hdf5::is_hdf5(found);
  const bool b_is_text = !hdf5::is_hdf5(reference);
  if (options.transpose) (a_is_text ? a : b) = transposed(a_is_text ? a : b);
  // Of two text grids, the ring is on the larger, or on both.
  const bool trims_a = a_is_text && (!b_is_text || a.values.size() >= b.values.size());
  const bool trims_b = b_is_text && (!a_is_text || b.values.size() >= a.values.size());
  if (trims_a) a = trimmed(a, options.trim);
  if (trims_b) b = trimmed(b, options.trim);
  Difference difference = compare_arrays(a, b, options.tolerance_for(b.name));
  if (!difference.problem.empty()) difference.problem += "; see --transpose and --trim";
  return {{difference}};
}

Comparison compare_tables(const path& found, const path& reference, const CompareOptions& options) {
  const Columns a = read_columns(found);
  const Columns b = read_columns(reference);
  Comparison comparison;
  const auto skip = [&](const std::string& name, const path& file, std::string_view why) {
    comparison.skipped.push_back({name, fmt::format("{} {}", why, file.string())});
  };
  bool shares_a_quantity = false;
  for (const Array& column : b.numbers) {
    const auto match = std::ranges::find(a.numbers, column.name, &Array::name);
    if (match == a.numbers.end()) {
      skip(column.name, reference, "only in");
      continue;
    }
    shares_a_quantity = shares_a_quantity || !is_label(column);
    comparison.differences.push_back(
        compare_arrays(*match, column, options.tolerance_for(column.name)));
  }
  for (const Array& column : a.numbers) {
    if (std::ranges::count(b.numbers, column.name, &Array::name) == 0)
      skip(column.name, found, "only in");
  }
  for (const std::string& name : a.texts) skip(name, found, "text in");
  for (const std::string& name : b.texts) skip(name, reference, "text in");
  // A column of numbers on one side must not pass because the other side wrote "error" in it.
  for (const auto& [texts, numbers] :
       {std::tie(a.texts, b.numbers), std::tie(b.texts, a.numbers)}) {
    for (const std::string& name : texts) {
      if (std::ranges::count(numbers, name, &Array::name) == 0 || name == "id") continue;
      comparison.differences.push_back(
          {.name = name, .problem = "one holds text, and the other numbers"});
      shares_a_quantity = true;
    }
  }
  if (shares_a_quantity) return comparison;
  throw InputError(fmt::format("{} and {} share no column to compare: one has {}, the other {}",
                               found.string(), reference.string(),
                               fmt::join(names_in(a.numbers), " "),
                               fmt::join(names_in(b.numbers), " ")));
}

}  // namespace

Comparison compare_with_text(const path& found, const path& reference,
                             const CompareOptions& options) {
  require_readable(found);
  require_readable(reference);
  if (is_heat_snapshot(found) || is_heat_snapshot(reference) ||
      (!holds_table(found) && !holds_table(reference))) {
    return compare_grids(found, reference, options);
  }
  refuse_grid_options(options);
  return compare_tables(found, reference, options);
}

}  // namespace laplace::io
