#include "sim/core/expr/table.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/core/error.hpp"

namespace laplace {

Table::Piece Table::at(double argument) const {
  if (x.empty() || std::isnan(argument)) return {NAN, NAN, INFINITY};
  const double shift = period > 0 ? period * std::floor((argument - x.front()) / period) : 0;
  const double own = period > 0 ? std::max(argument - shift, x.front()) : argument;
  const std::size_t next = std::ranges::upper_bound(x, own) - x.begin();
  if (next == 0) return {y.front(), 0, x.front()};
  const bool is_past = next == x.size();
  if (is_past && period == 0) return {y.back(), 0, INFINITY};
  const double end = is_past ? x.front() + period : x[next];
  const double width = end - x[next - 1];
  const double slope = width > 0 ? (y[is_past ? 0 : next] - y[next - 1]) / width : 0;
  return {y[next - 1] + slope * (own - x[next - 1]), slope, end + shift};
}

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
