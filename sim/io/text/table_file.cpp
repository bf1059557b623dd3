#include "sim/io/text/table_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"
#include "sim/io/text/text_table.hpp"

namespace laplace::io {
namespace {

// A heading may differ in its case, and have a unit after it.
std::size_t find_column(const TextTable& text, const std::string& wanted) {
  const std::vector<std::string>& headings = text.headings();
  if (headings.empty()) {
    text.refuse_unfit_header("mend the file");
    throw InputError(fmt::format("{} has no headings: leave out x and y", text.file().name()));
  }
  const auto bare = [](std::string_view name) {
    return lower_case(trim(name.substr(0, name.find_first_of("(["))));
  };
  if (std::ranges::count(headings, wanted) == 1)
    return std::ranges::find(headings, wanted) - headings.begin();
  const auto matches = std::ranges::count(headings, bare(wanted), bare);
  if (matches == 1) return std::ranges::find(headings, bare(wanted), bare) - headings.begin();
  throw InputError(fmt::format("{}: {}", text.file().name(),
                               matches > 1
                                   ? fmt::format("several columns are called '{}'", excerpt(wanted))
                                   : unknown_name_message("column", wanted, headings)));
}

void read_table_points(Table& table, const std::filesystem::path& file) {
  TextTable text{read_input(file)};
  if (text.width() < 2)
    throw InputError(text.file().name() + " has only one column, and needs two");
  if (text.width() > 2 && (table.x_column.empty() || table.y_column.empty()))
    throw InputError(fmt::format("{} has {} columns: name two by their headings, in x and y",
                                 text.file().name(), text.width()));
  std::size_t x = table.x_column.empty() ? 0 : find_column(text, table.x_column);
  const std::size_t y = table.y_column.empty() ? 1 - x : find_column(text, table.y_column);
  if (table.x_column.empty()) x = 1 - y;
  while (table.x.size() <= Table::most_points && text.next_row() != nullptr) {
    table.x.push_back(text.number(x, NonFinite::refuse));
    table.y.push_back(text.number(y, NonFinite::refuse));
    if (table.x.size() > 1 && table.x.back() < table.x.end()[-2])
      text.fail(x, "this column must rise");
  }
  table.check();
}

}  // namespace

void read_table_files(Tables& tables, const std::filesystem::path& folder) {
  for (auto& [name, table] : tables) {
    if (!table->x.empty()) continue;
    Table whole = *table;
    try {
      read_table_points(whole, folder / whole.file);
    } catch (const InputError& error) {
      throw InputError(fmt::format("tables.{}: {}", name, error.what()));
    }
    table = std::make_shared<const Table>(std::move(whole));
  }
}

}  // namespace laplace::io
