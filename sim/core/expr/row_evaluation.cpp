#include "sim/core/expr/row_evaluation.hpp"

#include <algorithm>

#include "sim/core/expr/interval.hpp"

namespace laplace {
namespace {

constexpr std::size_t points_in_batch = 256;

// With the operation fixed, the loop has no switch in it, and may become vector code.
template <Op op>
void apply_to_each(double* values, const double* others, std::size_t count) {
  for (std::size_t k = 0; k < count; ++k)
    values[k] = op < Op::add ? apply(op, values[k]) : apply(op, values[k], others[k]);
}

template <std::size_t... number>
constexpr auto list_loops(std::index_sequence<number...> /*numbers*/) {
  return std::array{&apply_to_each<static_cast<Op>(number)>...};
}

void evaluate_batch(const Term& term, std::span<const double> x, const Event& row, double* values) {
  static constexpr auto loops =
      list_loops(std::make_index_sequence<static_cast<int>(Op::choose)>());
  if (term.op == Op::x) {
    std::ranges::copy(x, values);
    return;
  }
  if (!term.uses(Op::x)) {
    std::fill_n(values, x.size(), evaluate(term, row));
    return;
  }
  evaluate_batch(term.operands[0], x, row, values);
  // Not on the stack, since a long sum is as deep as it is long.
  std::vector<double> others((term.operands.size() - 1) * x.size());
  for (std::size_t k = 1; k < term.operands.size(); ++k)
    evaluate_batch(term.operands[k], x, row, &others[(k - 1) * x.size()]);
  if (term.op != Op::choose)
    return loops.at(static_cast<int>(term.op))(values, others.data(), x.size());
  for (std::size_t k = 0; k < x.size(); ++k) values[k] = others[values[k] != 0 ? k : x.size() + k];
}

}  // namespace

void evaluate_along_x(const Term& term, std::span<const double> x, const Event& row,
                      double* values) {
  for (std::size_t first = 0; first < x.size(); first += points_in_batch)
    evaluate_batch(term, x.subspan(first, std::min(points_in_batch, x.size() - first)), row,
                   values + first);
}

}  // namespace laplace
