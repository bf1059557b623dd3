#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <toml++/toml.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/expression.hpp"

namespace laplace::io {

enum class Sign { any, not_negative, positive };

// What a number may be an expression in.
struct ParameterScope {
  Parameters values;
  std::set<std::string> used;  // by the numbers that have been read
};

// Typed access to one table of a scene. Every failure is an InputError that names the key, and its
// file and line if it came from one. An absent key gives an empty optional.
class TableReader {
 public:
  // A null table reads as an empty one. With no scope, a number must be written as one.
  TableReader(const toml::table* table, std::string prefix, ParameterScope* scope = nullptr)
      : table_(table), prefix_(std::move(prefix)), scope_(scope) {}

  void allow_only(const std::vector<std::string>& known) const;
  void forbid_both(std::string_view key, std::string_view other) const;

  std::vector<std::string> keys() const;
  const toml::node* find(std::string_view key) const;
  bool has(std::string_view key) const { return find(key) != nullptr; }
  bool is_text(std::string_view key, std::string_view text) const;

  TableReader table(std::string_view key) const;
  std::optional<double> number(std::string_view key, Sign sign) const;
  std::optional<std::int64_t> integer(std::string_view key, std::int64_t low,
                                      std::int64_t high) const;
  std::optional<bool> flag(std::string_view key) const;
  std::optional<std::string> text(std::string_view key) const;
  std::optional<Formula> formula(std::string_view key, const Parameters& parameters,
                                 Variables variables) const;
  // Of the key, or of one of its elements.
  Formula formula(std::string_view key, const toml::node& node, const Parameters& parameters,
                  Variables variables) const;
  double to_number(std::string_view key, const toml::node& node, Sign sign) const;
  // A list of at most so many tables, as [[key]] makes.
  std::vector<TableReader> tables(std::string_view key, std::size_t most) const;
  // A lone value counts as a list of one.
  std::vector<const toml::node*> elements(std::string_view key) const;
  std::vector<double> numbers(std::string_view key, Sign sign) const;
  std::vector<std::int64_t> integers(std::string_view key, std::int64_t low,
                                     std::int64_t high) const;

  // Returns parse(), with the key added to any InputError from it.
  template <class Parse>
  auto about(std::string_view key, const Parse& parse) const {
    try {
      return parse();
    } catch (const InputError& error) {
      fail(key, error.what());
    }
  }

  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;

 private:
  std::string place_of(std::string_view key) const;
  std::optional<double> evaluate(std::string_view key, const toml::node& node) const;
  std::int64_t to_integer(std::string_view key, const toml::node& node, std::int64_t low,
                          std::int64_t high) const;

  const toml::table* table_;
  std::string prefix_;
  ParameterScope* scope_;
};

inline constexpr std::size_t most_key_parts = 16;

// `origin` names the text in messages.
toml::table parse_toml(std::string_view text, const std::string& origin);

// A value as it would stand in a file.
std::string to_toml(const toml::node& node);

}  // namespace laplace::io
