#include "sim/scene/table_reader.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <fmt/format.h>

#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

// Where the comment or quoted text that begins at `start` has its last letter.
std::size_t end_of_toml_text(std::string_view text, std::size_t start) {
  if (text[start] == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const char quote = text[start];
  const std::size_t marks = text.substr(start, 3) == std::string(3, quote) ? 3 : 1;
  for (std::size_t at = start + marks; at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text[at] == quote) {
      // Text between three quotes may end in quotes of its own.
      const std::size_t end =
          marks == 1 ? at + 1 : std::min(text.find_first_not_of(quote, at), text.size());
      if (end - at >= marks) return end - 1;
    }
  }
  return text.size();
}

// toml++ limits the nesting of values but not of keys, and recurses once for each part.
void refuse_deep_keys(std::string_view text, const std::string& origin) {
  std::size_t parts = 1;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"' || letter == '\'' || letter == '#') at = end_of_toml_text(text, at);
    if (letter == '=' || letter == ',' || letter == '\n') parts = 1;
    if (letter != '.' || ++parts <= most_key_parts) continue;
    throw InputError(fmt::format("{}:{}: a key has more than the limit of {} parts", origin,
                                 1 + std::ranges::count(text.substr(0, at), '\n'), most_key_parts));
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& origin) {
  refuse_deep_keys(text, origin);
  try {
    return toml::parse(text, origin);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}:{}: not valid TOML: {}", origin, error.source().begin.line,
                                 error.source().begin.column, error.description()));
  }
}

std::string to_toml(const toml::node& node) {
  if (const auto* number = node.as_floating_point()) return fmt::format("{}", number->get());
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

const toml::node* TableReader::find(std::string_view key) const {
  return table_ != nullptr ? table_->get(key) : nullptr;
}

std::vector<std::string> TableReader::keys() const {
  std::vector<std::string> names;
  if (table_ == nullptr) return names;
  for (const auto& [key, value] : *table_) names.emplace_back(key.str());
  return names;
}

std::string TableReader::place_of(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr || !node->source().path) return "";
  return fmt::format("{}:{}: ", *node->source().path, node->source().begin.line);
}

void TableReader::fail(std::string_view key, std::string_view problem) const {
  throw InputError(fmt::format("{}{}{}: {}", place_of(key), prefix_, key, problem));
}

void TableReader::allow_only(const std::vector<std::string>& known) const {
  for (const std::string& key : keys()) {
    if (std::ranges::find(known, key) == known.end()) {
      fail(key, unknown_name_message("key", key, known));
    }
  }
}

void TableReader::forbid_both(std::string_view key, std::string_view other) const {
  if (has(key) && has(other)) fail(other, fmt::format("it cannot go with {}: keep one", key));
}

bool TableReader::is_text(std::string_view key, std::string_view text) const {
  return has(key) && find(key)->value_exact<std::string_view>() == text;
}

TableReader TableReader::table(std::string_view key) const {
  const toml::node* node = find(key);
  if (node != nullptr && !node->is_table()) fail(key, "expected a table, not " + to_toml(*node));
  return {node != nullptr ? node->as_table() : nullptr, fmt::format("{}{}.", prefix_, key), scope_};
}

// Nothing unless it is a number or an expression.
std::optional<double> TableReader::evaluate(std::string_view key, const toml::node& node) const {
  if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
  const auto* text = node.as_string();
  if (text == nullptr || scope_ == nullptr) return node.value_exact<double>();
  for (const std::string& name : names_in_formula(text->get())) {
    if (scope_->values.contains(name)) scope_->used.insert(name);
  }
  try {
    return Expression(text->get(), scope_->values, {.dimensions = 0, .has_time = false})({});
  } catch (const InputError& error) {
    fail(key, fmt::format("expected a number or an expression, and {}", error.what()));
  }
}

double TableReader::to_number(std::string_view key, const toml::node& node, Sign sign) const {
  const std::optional<double> found = evaluate(key, node);
  if (!found) fail(key, "expected a number, not " + to_toml(node));
  const double value = *found;
  if (!std::isfinite(value)) fail(key, fmt::format("it must be finite, not {}", value));
  if (sign == Sign::positive && value <= 0) {
    fail(key, fmt::format("it must be above 0, not {}", value));
  }
  if (sign == Sign::not_negative && value < 0) {
    fail(key, fmt::format("it must be 0 or more, not {}", value));
  }
  return value;
}

std::int64_t TableReader::to_integer(std::string_view key, const toml::node& node, std::int64_t low,
                                     std::int64_t high) const {
  std::optional<std::int64_t> value = node.value_exact<std::int64_t>();
  const auto real = value ? std::nullopt : evaluate(key, node);
  if (real && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) value = std::llround(*real);
  if (!value || *value < low || *value > high) {
    fail(key, fmt::format("expected a whole number from {} to the limit of {}, not {}", low,
                          format_count(high), to_toml(node)));
  }
  return *value;
}

std::optional<double> TableReader::number(std::string_view key, Sign sign) const {
  return has(key) ? std::optional(to_number(key, *find(key), sign)) : std::nullopt;
}

std::optional<std::int64_t> TableReader::integer(std::string_view key, std::int64_t low,
                                                 std::int64_t high) const {
  return has(key) ? std::optional(to_integer(key, *find(key), low, high)) : std::nullopt;
}

std::optional<bool> TableReader::flag(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  if (!find(key)->is_boolean()) fail(key, "expected true or false, not " + to_toml(*find(key)));
  return find(key)->value_exact<bool>();
}

std::optional<std::string> TableReader::text(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  if (!find(key)->is_string()) fail(key, "expected text in quotes, not " + to_toml(*find(key)));
  return find(key)->value_exact<std::string>();
}

std::optional<Formula> TableReader::formula(std::string_view key, const Parameters& parameters,
                                            Variables variables) const {
  if (!has(key)) return std::nullopt;
  return formula(key, *find(key), parameters, variables);
}

Formula TableReader::formula(std::string_view key, const toml::node& node,
                             const Parameters& parameters, Variables variables) const {
  const auto* expression = node.as_string();
  if (expression == nullptr) return to_number(key, node, Sign::any);
  about(key, [&] {
    std::vector<Instruction> code;
    const Term term = Expression(expression->get(), parameters, variables).term();
    if (variables.has_time) compile(term, code);
  });
  return expression->get();
}

std::vector<TableReader> TableReader::tables(std::string_view key, std::size_t most) const {
  if (!has(key)) return {};
  const toml::array* list = find(key)->as_array();
  if (list == nullptr || (!list->empty() && !list->is_array_of_tables()))
    fail(key, fmt::format("expected tables, each under [[{}{}]]", prefix_, key));
  if (list->size() > most)
    fail(key, fmt::format("there are {}, and the limit is {}", list->size(), most));
  std::vector<TableReader> all;
  for (const toml::node& node : *list)
    all.emplace_back(node.as_table(), fmt::format("{}{}.{}.", prefix_, key, all.size()), scope_);
  return all;
}

std::vector<const toml::node*> TableReader::elements(std::string_view key) const {
  const toml::node* node = find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> list;
  for (const toml::node& element : *node->as_array()) list.push_back(&element);
  return list;
}

std::vector<double> TableReader::numbers(std::string_view key, Sign sign) const {
  std::vector<double> values;
  for (const toml::node* node : elements(key)) values.push_back(to_number(key, *node, sign));
  return values;
}

std::vector<std::int64_t> TableReader::integers(std::string_view key, std::int64_t low,
                                                std::int64_t high) const {
  std::vector<std::int64_t> values;
  for (const toml::node* node : elements(key)) values.push_back(to_integer(key, *node, low, high));
  return values;
}

}  // namespace laplace::io
