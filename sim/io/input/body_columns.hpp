// Which column of a table holds which quantity of a body.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/io/input/column_names.hpp"
#include "sim/io/input/text_table.hpp"

namespace laplace::io {

struct BodyColumns {
  std::vector<Heading> headings;  // one for each column; a skipped one has no quantity
  bool are_guessed = false;       // from their number alone

  std::optional<std::size_t> find(Quantity quantity) const;
};

// From `requested`, as in --columns, or else the header, or else the number of columns.
// Throws InputError.
BodyColumns choose_columns(const TextTable& table, std::string_view requested);

// "m x(AU) y(AU) -; skipped: colour; no z; no velocities"
std::string describe(const BodyColumns& columns, const TextTable& table);

}  // namespace laplace::io
