#include "sim/io/compare/arrays.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/memory.hpp"
#include "sim/core/text.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/input/numeric_table.hpp"
#include "sim/io/input/text_grid.hpp"

namespace laplace::io {
namespace {

Array read_dataset(const hdf5::Group& root, const std::string& name) {
  const hdf5::Dataset dataset = root.dataset(name);
  require_memory(cpu_device(), 16 * static_cast<double>(hdf5::element_count(dataset.shape())),
                 name);
  return {name.substr(name.find('/') + 1), dataset.shape(), dataset.read<double>()};
}

// `names` has a word for each column of `rows`.
void add_columns(Columns& columns, const Array& rows, std::string_view names) {
  const std::vector<std::string_view> words = split(names, ' ');
  const std::size_t count = rows.values.size() / words.size();
  for (std::size_t k = 0; k < words.size(); ++k) {
    Array column{std::string(words[k]), {count}, std::vector<double>(count)};
    for (std::size_t row = 0; row < count; ++row)
      column.values[row] = rows.values[row * words.size() + k];
    columns.numbers.push_back(std::move(column));
  }
}

Columns columns_of_snapshot(const hdf5::Group& root) {
  Columns columns;
  const hdf5::Group bodies = root.group("PartType1");
  for (const auto& [dataset, names] : {std::pair{"ParticleIDs", "id"},
                                       {"Masses", "m"},
                                       {"Coordinates", "x y z"},
                                       {"Velocities", "vx vy vz"},
                                       {"Potential", "potential"},
                                       {"Acceleration", "ax ay az"},
                                       {"Type", "type"}}) {
    if (bodies.has(dataset)) add_columns(columns, read_dataset(bodies, dataset), names);
  }
  if (bodies.has("Name")) columns.texts.emplace_back("name");
  return columns;
}

Columns columns_without_header(const path& file) {
  const Array rows = read_grid(file);
  const std::size_t count = rows.shape[1];
  if (count != 4 && count != 7 && count != 8) {
    throw InputError(fmt::format("cannot tell what the {} columns of {} mean: give it a header",
                                 rows.shape[1], file.string()));
  }
  Columns columns;
  add_columns(columns, rows,
              count == 4   ? "m x y z"
              : count == 7 ? "m x y z vx vy vz"
                           : "id m x y z vx vy vz");
  return columns;
}

}  // namespace

Array read_grid(const path& file) {
  if (hdf5::is_hdf5(file)) {
    Array grid = with_hdf5_input(
        file, [](const hdf5::Group& root) { return read_dataset(root, "Heat/Temperature"); });
    // As text has it: a bar is one row, and a block is its layers one after another.
    if (!grid.values.empty() && !grid.shape.empty())
      grid.shape = {grid.values.size() / grid.shape.back(), grid.shape.back()};
    return grid;
  }
  heat::Field field = read_text_grid(file, NonFinite::allow);
  return {"Temperature",
          {static_cast<std::uint64_t>(field.ny), static_cast<std::uint64_t>(field.nx)},
          std::get<std::vector<double>>(std::move(field.values))};
}

Array transposed(const Array& grid) {
  const std::size_t rows = grid.shape[0];
  const std::size_t columns = grid.shape[1];
  Array result{grid.name, {columns, rows}, std::vector<double>(grid.values.size())};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      result.values[column * rows + row] = grid.values[row * columns + column];
    }
  }
  return result;
}

Array trimmed(const Array& grid, int rings) {
  const auto edge = static_cast<std::size_t>(rings);
  if (std::ranges::min(grid.shape) <= 2 * edge) {
    throw InputError(fmt::format("--trim {} leaves nothing of a grid of {} rows and {} columns",
                                 rings, grid.shape[0], grid.shape[1]));
  }
  Array result{grid.name, {grid.shape[0] - 2 * edge, grid.shape[1] - 2 * edge}};
  for (std::size_t row = edge; row < grid.shape[0] - edge; ++row) {
    const double* first = &grid.values[row * grid.shape[1] + edge];
    result.values.insert(result.values.end(), first, first + result.shape[1]);
  }
  return result;
}

Columns read_columns(const path& file) {
  if (hdf5::is_hdf5(file)) return with_hdf5_input(file, columns_of_snapshot);
  if (!has_header(file)) return columns_without_header(file);
  NumericTable table = read_numeric_table(file);
  Columns columns;
  for (NumericColumn& column : table.columns) {
    std::string name = lower_case(column.quantity ? name_of(*column.quantity) : column.name);
    if (std::ranges::count(columns.numbers, name, &Array::name) > 0) {
      throw InputError(fmt::format("{} has two columns for '{}': rename one", file.string(), name));
    }
    columns.numbers.push_back({name, {table.rows}, std::move(column.values), column.unit});
  }
  for (const std::string& name : table.text_columns) {
    const auto quantity = parse_heading(name).quantity;
    columns.texts.push_back(lower_case(quantity ? name_of(*quantity) : name));
  }
  return columns;
}

}  // namespace laplace::io
