#include "sim/io/compare/arrays.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/messages.hpp"
#include "sim/core/text.hpp"
#include "sim/device/device.hpp"
#include "sim/io/grids/readers.hpp"
#include "sim/io/grids/text_grid.hpp"
#include "sim/io/hdf5_input.hpp"
#include "sim/io/npy.hpp"

namespace laplace::io {
namespace {

// As text has it: a bar is one row, and a block is its layers one after another.
Array array_of_field(heat::Field field) {
  return {"Temperature",
          {static_cast<std::uint64_t>(field.ny) * field.nz, static_cast<std::uint64_t>(field.nx)},
          std::get<std::vector<double>>(std::move(field.values))};
}

Array array_of_snapshot(const hdf5::Group& root) {
  if (root.group("Heat").has_attribute("Fields"))
    throw InputError(
        "a snapshot of coupled fields compares only with another. `laplace export` one field, and "
        "compare that");
  const hdf5::Dataset dataset = root.dataset("Heat/Temperature");
  require_memory(cpu_device(), 16 * static_cast<double>(hdf5::element_count(dataset.shape())),
                 "Heat/Temperature");
  Array grid{"Temperature", dataset.shape(), dataset.read<double>()};
  if (!grid.values.empty() && !grid.shape.empty())
    grid.shape = {grid.values.size() / grid.shape.back(), grid.shape.back()};
  return grid;
}

Array array_of_npy(const InputFile& input) {
  Array grid = array_of_field(parse_npy_grid(input));
  const NpyArray stored(input.name, input.bytes);
  const NpyField& field = stored.fields().front();
  if (!field.is_integer() || !may_have_rounded_integers(grid)) return grid;
  for (const std::int64_t bits : stored.integers(field)) {
    grid.integers.push_back(field.kind == 'u'
                                ? static_cast<long double>(static_cast<std::uint64_t>(bits))
                                : static_cast<long double>(bits));
  }
  return grid;
}

// NaN unless it is an integer of at most 64 bits, as 12 or 12.0.
long double written_integer(std::string_view text) {
  text = trim(text);
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  std::uint64_t size = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), size);
  std::string_view rest(stop, text.data() + text.size());
  if (rest.starts_with('.') && rest.find_first_not_of('0', 1) == not_found) rest = {};
  if (error != std::errc{} || !rest.empty()) return NAN;
  return (is_negative ? -1.0L : 1.0L) * static_cast<long double>(size);
}

bool is_rounded(const Array& array, std::size_t k) {
  return array.exact(k) != array.values[k];
}

}  // namespace

Array read_grid(const path& file) {
  const FileKind kind = peek_input(file).kind;
  if (kind == FileKind::hdf5) return with_hdf5_input(file, array_of_snapshot);
  if (kind == FileKind::npy) return array_of_npy(read_input(file));
  if (kind == FileKind::npz) return array_of_field(read_npz_grid({file, ""}));
  if (kind == FileKind::tiff) return array_of_field(read_tiff_grid(file, std::nullopt));
  Array grid = array_of_field(read_text_grid(file, NonFinite::allow));
  if (may_have_rounded_integers(grid)) grid.integers = read_written_integers(file);
  return grid;
}

Array read_labelled_grid(const path& file) {
  heat::Settings settings;
  settings.axes.resize(2);
  settings.awaits_cells = true;
  return array_of_field(parse_text_field(read_input(file), settings));
}

bool may_have_rounded_integers(const Array& array) {
  return std::ranges::any_of(array.values, [](double value) {
    return std::abs(value) >= 0x1p53 && std::abs(value) <= 0x1p64;
  });
}

std::vector<long double> read_written_integers(const path& file) {
  const MessageScope already_said({});
  TextTable table(read_input(file));
  std::vector<long double> integers;
  while (const Row* row = table.next_row()) {
    for (std::size_t k = 0; k < table.width(); ++k)
      integers.push_back(written_integer(row->cells[k].text));
  }
  return integers;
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

double largest_finite_magnitude(const Array& array) {
  double largest = 0;
  for (const double value : array.values) {
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return largest;
}

Array column_of(const Array& rows, std::size_t column, std::size_t width) {
  const std::size_t count = rows.values.size() / width;
  Array result{fmt::format("column {}", column + 1), {count}, std::vector<double>(count)};
  for (std::size_t row = 0; row < count; ++row)
    result.values[row] = rows.values[row * width + column];
  for (std::size_t k = column; k < rows.integers.size(); k += width)
    result.integers.push_back(rows.integers[k]);
  return result;
}

Difference compare_arrays(const Array& found, const Array& reference, Tolerance tolerance,
                          double least_largest) {
  if (found.shape != reference.shape)
    return shapes_differ(reference.name, found.shape, reference.shape);
  Tally tally(tolerance, std::max(largest_finite_magnitude(reference), least_largest));
  for (std::size_t k = 0; k < reference.values.size(); ++k) {
    if (found.is_integer(k) && reference.is_integer(k) && found.exact(k) != reference.exact(k) &&
        (is_rounded(found, k) || is_rounded(reference, k))) {
      tally.add_label(found.exact(k), reference.exact(k));
    } else {
      tally.add(found.values[k], reference.values[k]);
    }
  }
  return tally.result(reference.name, reference.shape);
}

}  // namespace laplace::io
