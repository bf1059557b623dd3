#include "sim/core/expr/table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace laplace {

void Table::check() const {
  if (x.empty()) throw InputError("it has no points");
  if (x.size() > most_points)
    throw InputError(fmt::format("it has more than the limit of {} points", most_points));
  if (const auto fall = std::ranges::is_sorted_until(x); fall != x.end()) {
    throw InputError(fmt::format("its first column must rise, but {} follows {}, at point {}",
                                 *fall, fall[-1], fall - x.begin() + 1));
  }
  if (period > 0 && x.back() - x.front() > period * (1 + 1e-12)) {
    throw InputError(fmt::format("its points span {}, which is more than its period of {}",
                                 x.back() - x.front(), period));
  }
}

}  // namespace laplace
