#include "sim/io/body_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/core/log.hpp"
#include "sim/core/text.hpp"
#include "sim/io/files.hpp"
#include "sim/io/hdf5.hpp"
#include "sim/io/snapshot.hpp"

namespace laplace::io {
namespace {

constexpr std::array<std::string_view, 7> quantities{"m", "x", "y", "z", "vx", "vy", "vz"};
using Words = std::vector<std::string_view>;

Words words_of(std::string_view line) {
  constexpr std::string_view separators = " \t\r,";
  Words words;
  while (line.find_first_not_of(separators) != std::string_view::npos) {
    line.remove_prefix(line.find_first_not_of(separators));
    words.push_back(line.substr(0, line.find_first_of(separators)));
    line.remove_prefix(words.back().size());
  }
  return words;
}

Words usual_columns(std::size_t count) {
  if (count == 4) return words_of("m x y z");
  if (count == 7) return words_of("m x y z vx vy vz");
  if (count == 8) return words_of("- m x y z vx vy vz");
  throw InputError(
      fmt::format("cannot tell what {} columns mean: name them with --columns", count));
}

void add_row(gravity::Bodies& bodies, const Words& columns, const Words& cells) {
  if (cells.size() != columns.size()) {
    throw InputError(fmt::format("expected {} columns, found {}", columns.size(), cells.size()));
  }
  std::array<double, quantities.size()> row{};
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (columns[k] == "-") continue;
    const auto* quantity = std::ranges::find(quantities, columns[k]);
    if (quantity == quantities.end()) {
      throw InputError(fmt::format("unknown column '{}': name them with --columns", columns[k]));
    }
    const auto value = parse_double(cells[k]);
    if (!value || !std::isfinite(*value)) {
      throw InputError(fmt::format("'{}' is not a finite number", cells[k]));
    }
    row.at(quantity - quantities.begin()) = *value;
  }
  if (row[0] < 0) throw InputError("the mass is negative: check the order with --columns");
  bodies.add(row[0], {row[1], row[2], row[3]}, {row[4], row[5], row[6]});
}

}  // namespace

gravity::Bodies read_body_file(const path& file, gravity::Settings& settings) {
  if (hdf5::is_hdf5(file)) {
    State state = read_snapshot(file);
    if (auto* bodies = std::get_if<gravity::Bodies>(&state.matter)) return std::move(*bodies);
    throw InputError(fmt::format("{} holds a grid, not bodies", file.string()));
  }
  const std::string text = read_file(file, std::size_t{1} << 34U);
  Words columns = words_of(settings.columns);
  gravity::Bodies bodies;
  int number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const Words cells = words_of(line.substr(0, line.find('#')));
    if (cells.empty()) continue;
    try {
      if (columns.empty() && !parse_double(cells[0])) {
        columns = cells;
        continue;
      }
      if (columns.empty()) columns = usual_columns(cells.size());
      add_row(bodies, columns, cells);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", file.string(), number, error.what()));
    }
  }
  if (bodies.size() == 0) throw InputError(fmt::format("{} holds no bodies", file.string()));
  note(fmt::format("{}: columns read as {}", file.string(), fmt::join(columns, " ")));
  return bodies;
}

}  // namespace laplace::io
