#include "sim/io/text/numbers.hpp"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "sim/core/text.hpp"

namespace laplace::io {
namespace {

// As in 12,345 but not 0,345 or 12,34.
bool may_group_thousands(std::string_view number) {
  number.remove_prefix(number.find_first_of("0123456789"));
  const std::size_t comma = number.find(',');
  return number.front() != '0' && comma <= 3 && number.size() == comma + 4 &&
         std::ranges::all_of(number.substr(comma + 1), is_digit);
}

}  // namespace

std::optional<double> parse_written_number(std::string_view text) {
  if (const auto plain = parse_double(text)) return plain;
  constexpr std::string_view typographic_minus = "−";
  std::string number(text);
  if (number.starts_with(typographic_minus)) number.replace(0, typographic_minus.size(), "-");
  for (std::size_t k = 1; k + 1 < number.size(); ++k) {
    if (number[k] == 'D' || number[k] == 'd') number[k] = 'e';
    if (number[k] == ',' && is_digit(number[k - 1]) && is_digit(number[k + 1])) number[k] = '.';
  }
  // Fortran drops the letter to make room for a third digit in the exponent.
  if (const std::size_t sign = number.size() - 4;
      number.size() > 6 && (number[sign] == '-' || number[sign] == '+') &&
      is_digit(number[sign - 1]) && number.find('.') != not_found) {
    number.insert(sign, "e");
  }
  return parse_double(number);
}

void DecimalMarks::add(std::string_view number) {
  if (number.find(',') != not_found) {
    if (with_comma_.empty()) with_comma_ = number;
    comma_is_decimal_ = comma_is_decimal_ || !may_group_thousands(number);
  } else if (with_point_.empty() && number.find('.') != not_found) {
    with_point_ = number;
  }
  if (with_point_.empty() || with_comma_.empty()) return;
  file_.fail(number, fmt::format("'{}' has a point and '{}' a comma, so one may group thousands: "
                                 "use one decimal mark throughout, and no grouping",
                                 excerpt(with_point_), excerpt(with_comma_)));
}

void DecimalMarks::require_unambiguous() const {
  if (with_comma_.empty() || comma_is_decimal_) return;
  file_.fail(with_comma_, fmt::format("the comma in '{}' may mark decimals or thousands: write "
                                      "decimal points, and no grouping",
                                      with_comma_));
}

}  // namespace laplace::io
