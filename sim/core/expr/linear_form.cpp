// The members of FormulaGraph that pull the constants out of a formula.
#include <algorithm>

#include "sim/core/expr/graph.hpp"

namespace laplace {
namespace {

using LinearForm = FormulaGraph::LinearForm;

LinearForm plus_multiple(LinearForm sum, double factor, const LinearForm& other) {
  for (const auto& [node, own] : other.factors) sum.factors[node] += factor * own;
  std::erase_if(sum.factors, [](const auto& entry) { return entry.second == 0; });
  return {sum.factors, sum.offset + factor * other.offset, true};
}

}  // namespace

// `known` has those of its operands.
LinearForm FormulaGraph::pull_constants(Node node, const std::map<Node, LinearForm>& known) {
  const auto [op, operands, value] = nodes_[node];
  if (op == Op::constant) return {{}, value};
  const auto uses_field = [&](Node operand) { return known.at(operand).uses_field; };
  const LinearForm whole{
      {{node, 1}}, 0, op == Op::field || std::ranges::any_of(operands_of(node), uses_field)};
  if (!whole.uses_field) return whole;
  const LinearForm& a = known.at(operands[0]);
  const LinearForm& b = known.at(operands[1]);
  if (op == Op::negate) return plus_multiple({}, -1, a);
  if (op == Op::add || op == Op::subtract) return plus_multiple(a, op == Op::add ? 1 : -1, b);
  if (op == Op::divide && b.factors.empty()) return plus_multiple({}, 1 / b.offset, a);
  if (op != Op::multiply) return whole;
  if (a.factors.empty()) return plus_multiple({}, a.offset, b);
  if (b.factors.empty()) return plus_multiple({}, b.offset, a);
  const auto as_multiple = [&](Node operand) -> std::pair<Node, double> {
    const LinearForm& form = known.at(operand);
    // A user may have put an extreme factor there to keep the product within a float's range.
    if (form.factors.size() == 1 && form.offset == 0 &&
        std::abs(std::log10(std::abs(form.factors.begin()->second))) <= 6)
      return *form.factors.begin();
    return {operand, 1};
  };
  const auto [first, first_factor] = as_multiple(operands[0]);
  const auto [second, second_factor] = as_multiple(operands[1]);
  return {{{make(Op::multiply, first, second), first_factor * second_factor}}, 0, true};
}

LinearForm FormulaGraph::as_linear_form(Node node) {
  std::map<Node, LinearForm> known;
  for (Node input = 0; input < tape_inputs; ++input) known[input] = {{{input, 1}}};
  for (const Node step : steps_towards({&node, 1})) known[step] = pull_constants(step, known);
  return known.at(node);
}

}  // namespace laplace
