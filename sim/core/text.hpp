// Numbers and names to and from the text that users read and write.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace laplace {

inline constexpr std::size_t not_found = std::string_view::npos;

// The whole of `text` as a number, or nothing.
std::optional<double> parse_double(std::string_view text);
std::optional<std::int64_t> parse_integer(std::string_view text);

// "512x256" as {512, 256}; empty unless every part is a whole number.
std::vector<std::int64_t> parse_shape(std::string_view text);

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// `words` are separated by spaces.
bool is_among(std::string_view word, std::string_view words);
bool is_among(std::string_view word, std::initializer_list<std::string_view> words);

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr bool is_identifier_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

constexpr bool starts_utf8_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

std::string format_bytes(double bytes);
std::string format_duration(double seconds);
std::string format_count(std::int64_t count);
// "2,950 G interactions/s"
std::string format_rate(double per_second, std::string_view unit);

// A symbol as it stands in the source, or as it is if it is not mangled.
std::string demangle(const std::string& symbol);

// "unknown kernel 'tilde'; did you mean 'tiled'? Choose from: direct, tiled"
std::string unknown_name_message(std::string_view kind, std::string_view name,
                                 const std::vector<std::string>& known);

// The `name` of each row of a table.
template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(std::size(table));
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

}  // namespace laplace
