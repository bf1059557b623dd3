#include "sim/io/input/body_columns.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

using enum Quantity;

constexpr std::string_view use_columns =
    R"(name the columns with --columns, as in --columns "x y z vx vy vz m" ("-" skips one))";

BodyColumns parse_columns(std::string list) {
  std::ranges::replace(list, ',', ' ');
  BodyColumns columns;
  for (const TextCell& word : split_row(list, blanks).cells) {
    columns.headings.push_back(parse_heading(word.text));
    if (columns.headings.back().quantity || word.text == "-") continue;
    std::vector<std::string> known{"-"};
    for (std::size_t k = 0; k < quantity_count; ++k) {
      known.emplace_back(name_of(static_cast<Quantity>(k)));
    }
    throw InputError("--columns: " + unknown_name_message("column", word.text, known));
  }
  return columns;
}

BodyColumns guess_columns(const TextTable& table) {
  const std::size_t count = table.width();
  if (count != 4 && count != 7 && count != 8) {
    table.file().fail(
        table.first_row().text,
        fmt::format("cannot tell what {} columns mean: add a header, or {}", count, use_columns));
  }
  BodyColumns columns = parse_columns(count == 4 ? "m x y z" : "m x y z vx vy vz");
  if (count == 8) columns.headings.insert(columns.headings.begin(), {id});
  columns.are_guessed = true;
  return columns;
}

// Empty if the columns make a body.
std::string find_fault(const BodyColumns& columns) {
  for (std::size_t k = 0; k < columns.headings.size(); ++k) {
    const auto quantity = columns.headings[k].quantity;
    if (!quantity || columns.find(*quantity) == k) continue;
    return fmt::format("columns {} and {} are both {}", columns.find(*quantity).value_or(0) + 1,
                       k + 1, name_of(*quantity));
  }
  std::vector needed{m, x, y};
  if (columns.find(vx) || columns.find(vy) || columns.find(vz)) {
    needed.insert(needed.end(), {vx, vy});
    if (columns.find(z) || columns.find(vz)) needed.insert(needed.end(), {z, vz});
  }
  for (const Quantity quantity : needed) {
    if (!columns.find(quantity)) return fmt::format("no column is {}", name_of(quantity));
  }
  return "";
}

// Bodies must not start at rest because their velocities were spelled "u v w" or "px py pz".
bool may_hide_velocities(const BodyColumns& columns, const TextTable& table) {
  int suspects = 0;
  for (std::size_t k = 0; k < table.width(); ++k) {
    const std::string heading = lower_case(table.headings()[k]);
    const std::string_view word =
        trim(std::string_view(heading).substr(0, heading.find_first_of("([")));
    if (columns.headings[k].quantity) continue;
    if (word.starts_with('v') || word == "u" || word == "w" || word.starts_with("dx") ||
        word.starts_with("dy") || word == "px" || word == "py" || word == "x'" || word == "y'") {
      ++suspects;
    }
  }
  return !columns.find(vx) && suspects >= 2;
}

BodyColumns read_header(const TextTable& table, const Row& header) {
  table.refuse_unfit_header(fmt::format("mend it, or {}", use_columns));
  BodyColumns columns;
  for (const std::string& heading : table.headings()) {
    columns.headings.push_back(parse_heading(heading));
  }
  // A second label, or one such as type = planet, is no reason to refuse a file.
  for (std::size_t k = 0; k < table.width(); ++k) {
    auto& quantity = columns.headings[k].quantity;
    const bool is_text = !parse_written_number(table.first_row().cells[k].text);
    if ((quantity >= id && columns.find(*quantity) != k) || (quantity == type && is_text)) {
      quantity.reset();
    }
  }
  std::string fault = find_fault(columns);
  if (fault.empty() && may_hide_velocities(columns, table)) {
    fault = "some unknown columns may be velocities";
  }
  if (fault.empty()) return columns;
  table.file().fail(header.text, fmt::format("in the header '{}', {}: mend it, or {}",
                                             excerpt(trim(header.text)), fault, use_columns));
}

BodyColumns read_request(const TextTable& table, std::string_view requested) {
  BodyColumns columns = parse_columns(std::string(requested));
  if (const std::string fault = find_fault(columns); !fault.empty()) {
    throw InputError(fmt::format("--columns \"{}\": {}", requested, fault));
  }
  const Row& first = table.first_row();
  if (columns.headings.size() != table.width()) {
    table.file().fail(
        first.text,
        fmt::format(R"(--columns names {} columns, and the rows have {} ("-" skips one))",
                    columns.headings.size(), table.width()));
  }
  for (std::size_t k = 0; k < table.headings().size(); ++k) {
    std::string& unit = columns.headings[k].unit;
    if (unit.empty()) unit = parse_heading(table.headings()[k]).unit;
  }
  const auto& header = table.preamble().header;
  if (header && !header->is_comment && header->count_numbers() > 0) {
    table.file().fail(header->text,
                      "this is neither a header nor a whole row of numbers: mend it, "
                      "or put # before it");
  }
  const auto has_unit = [](const TextCell& cell) { return !parse_heading(cell.text).unit.empty(); };
  if (header && std::ranges::any_of(header->cells, has_unit)) {
    table.refuse_unfit_header("it names units, so mend it or remove it");
  }
  return columns;
}

}  // namespace

std::optional<std::size_t> BodyColumns::find(Quantity quantity) const {
  const auto found = std::ranges::find(headings, quantity, &Heading::quantity);
  if (found == headings.end()) return std::nullopt;
  return found - headings.begin();
}

BodyColumns choose_columns(const TextTable& table, std::string_view requested) {
  const auto& header = table.preamble().header;
  BodyColumns columns = !trim(requested).empty() ? read_request(table, requested)
                        : header                 ? read_header(table, *header)
                                                 : guess_columns(table);
  // Ids such as "HD 209458" are names.
  if (const auto column = columns.find(id); column && !columns.find(name)) {
    const std::string_view first = table.first_row().cells[*column].text;
    if (!first.empty() && !parse_written_number(first)) columns.headings[*column].quantity = name;
  }
  return columns;
}

std::string describe(const BodyColumns& columns, const TextTable& table) {
  std::vector<std::string> read;
  std::vector<std::string> skipped;
  for (std::size_t k = 0; k < table.width(); ++k) {
    const auto& [quantity, unit] = columns.headings[k];
    read.emplace_back(quantity ? name_of(*quantity) : "-");
    if (quantity && quantity <= vz && !unit.empty()) read.back() += "(" + excerpt(unit) + ")";
    if (!quantity && !table.headings().empty() && !table.headings()[k].empty()) {
      skipped.push_back(excerpt(table.headings()[k]));
    }
  }
  return fmt::format("{}{}{}{}{}", fmt::join(read, " "),
                     skipped.empty() ? "" : "; skipped: ", fmt::join(skipped, ", "),
                     columns.find(z) ? "" : "; no z", columns.find(vx) ? "" : "; no velocities");
}

}  // namespace laplace::io
