#include "sim/core/expr/program.hpp"

#include <algorithm>

#include "sim/core/error.hpp"

namespace laplace {
namespace {

// `held` values are on the stack already.
void emit(const Term& term, int held, std::vector<Instruction>& code) {
  if (held >= deepest_stack) throw InputError("it is nested too deeply: 32 levels is the limit");
  if (term.op != Op::choose) {
    for (const Term& operand : term.operands) emit(operand, held++, code);
    code.push_back({term.op, term.value});
    return;
  }
  emit(term.operands[0], held, code);
  const std::size_t first_skip = code.size();
  code.push_back({Op::skip_unless, 0});
  emit(term.operands[1], held, code);
  const std::size_t second_skip = code.size();
  code.push_back({Op::skip, 0});
  emit(term.operands[2], held, code);
  code[first_skip].value = static_cast<double>(second_skip - first_skip);
  code[second_skip].value = static_cast<double>(code.size() - 1 - second_skip);
}

// "c ? a : 0" is a product too, of a and a switch.
std::optional<Factors> separate_switch(const Term& term) {
  const Term& condition = term.operands[0];
  const std::size_t live = term.operands[1].is_zero() ? 2 : 1;
  if (!term.operands[3 - live].is_zero()) return std::nullopt;
  auto factors = separate(term.operands[live]);
  if (!factors || (condition.uses_time() && condition.uses_space())) return std::nullopt;
  Term& switched = condition.uses_time() ? factors->of_time : factors->of_space;
  Term choice = term;
  choice.operands[live] = switched;
  switched = choice;
  return factors;
}

}  // namespace

bool Term::uses(Op wanted) const {
  return op == wanted ||
         std::ranges::any_of(operands, [&](const Term& operand) { return operand.uses(wanted); });
}

bool Term::is_plain() const {
  return op < Op::temperature && std::ranges::all_of(operands, &Term::is_plain);
}

bool Term::uses_time() const {
  return uses(Op::t);
}

bool Term::uses_space() const {
  return (op >= Op::x && op <= Op::z) || op == Op::random ||
         std::ranges::any_of(operands, &Term::uses_space);
}

Term plain_part(const Term& term) {
  if (term.is_plain()) return term;
  const bool is_sum = term.op == Op::add || term.op == Op::subtract || term.op == Op::negate;
  const bool is_scaled =
      (term.op == Op::multiply && term.operands[0].is_plain()) ||
      ((term.op == Op::multiply || term.op == Op::divide) && term.operands[1].is_plain());
  if (!is_sum && !is_scaled) return {};
  Term part{term.op};
  for (const Term& operand : term.operands) part.operands.push_back(plain_part(operand));
  const auto zeros = std::ranges::count_if(part.operands, &Term::is_zero);
  return zeros >= (is_sum ? std::ssize(part.operands) : 1) ? Term{} : part;
}

bool has_time_series(const Term& term) {
  return (term.op == Op::table && term.uses_time() && !term.uses_space() && !term.uses_state()) ||
         std::ranges::any_of(term.operands, has_time_series);
}

bool divides_by_state(const Term& term) {
  const bool is_inverse = term.op == Op::power && term.operands[0].uses_state() &&
                          (term.operands[1].op != Op::constant || term.operands[1].value < 0);
  return is_inverse || (term.op == Op::divide && term.operands[1].uses_state()) ||
         std::ranges::any_of(term.operands, divides_by_state);
}

std::optional<Factors> separate(const Term& term) {
  const Term one{Op::constant, 1};
  if (!term.uses_time()) return Factors{term, one};
  if (!term.uses_space()) return Factors{one, term};
  if (term.op == Op::choose) return separate_switch(term);
  if (term.op != Op::negate && term.op != Op::multiply && term.op != Op::divide)
    return std::nullopt;
  Factors product{{term.op}, {term.op}};
  for (const Term& operand : term.operands) {
    const auto factors = separate(operand);
    if (!factors) return std::nullopt;
    product.of_space.operands.push_back(factors->of_space);
    product.of_time.operands.push_back(factors->of_time);
  }
  if (term.op == Op::negate) product.of_time = Term(product.of_time.operands[0]);
  return product;
}

Range compile(const Term& term, std::vector<Instruction>& code) {
  const auto begin = static_cast<int>(code.size());
  emit(term, 0, code);
  return {begin, static_cast<int>(code.size())};
}

}  // namespace laplace
