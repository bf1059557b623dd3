#pragma once

#include <span>
#include <string_view>

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace laplace {

// The row called `name`. Throws an InputError that calls it an unknown `kind` and lists the rest.
template <class Row>
const Row& find_row(std::span<const Row> table, std::string_view kind, std::string_view name) {
  for (const Row& row : table) {
    if (row.name == name) return row;
  }
  throw InputError(unknown_name_message(kind, name, names_in(table)));
}

}  // namespace laplace
