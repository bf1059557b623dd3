#include "sim/heat/general/terms.hpp"

namespace laplace::heat {

std::vector<Product> as_products(const Term& term) {
  constexpr std::size_t most = 64;
  const auto varies = [](const Term& part) { return part.uses_state() || part.uses_time(); };
  if (!term.uses_space()) return {{number(1), term}};
  if (!varies(term)) return {{term, number(1)}};
  std::vector<Product> sum;
  bool has_failed = false;
  const auto add_scaled = [&](const Term& operand, const Product& factor) {
    const std::vector<Product> own = as_products(operand);
    has_failed = has_failed || own.empty();
    for (const auto& [of_place, of_state] : own)
      sum.push_back({factor.of_place * of_place, factor.of_state * of_state});
  };
  const std::vector<Term>& operands = term.operands;
  if (term.op == Op::add || term.op == Op::subtract || term.op == Op::negate) {
    if (term.op != Op::negate) sum = as_products(operands[0]);
    has_failed = term.op != Op::negate && sum.empty();
    add_scaled(operands.back(), {number(1), number(term.op == Op::add ? 1 : -1)});
  } else if (term.op == Op::multiply) {
    for (const Product& factor : as_products(operands[0])) add_scaled(operands[1], factor);
  } else if (term.op == Op::divide) {
    if (const std::vector<Product> below = as_products(operands[1]); below.size() == 1)
      add_scaled(operands[0], {number(1) / below[0].of_place, number(1) / below[0].of_state});
  } else if (term.op == Op::choose && operands[0].op == Op::both && operands[0].uses_space() &&
             varies(operands[0])) {
    const std::vector<Term>& conditions = operands[0].operands;
    return as_products(
        {Op::choose,
         0,
         {conditions[1], {Op::choose, 0, {conditions[0], operands[1], operands[2]}}, operands[2]}});
  } else if (term.op == Op::choose && !(operands[0].uses_space() && varies(operands[0]))) {
    for (const double is_first : {1, 0}) {
      add_scaled(
          operands[is_first == 1 ? 1 : 2],
          as_products({Op::choose, 0, {operands[0], number(is_first), number(1 - is_first)}})[0]);
    }
  }
  if (has_failed || sum.size() > most) sum.clear();
  return sum;
}

}  // namespace laplace::heat
