#include "sim/core/expr/graph.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "sim/core/error.hpp"

namespace laplace {

FormulaGraph::FormulaGraph(Rewriting rewriting)
    : rewriting_(rewriting), nodes_(tape_inputs, {Op::x, {}, 0}) {}

FormulaGraph::Node FormulaGraph::intern(const Operation& operation) {
  constexpr std::size_t most_nodes = 100'000;
  if (nodes_.size() > most_nodes) throw InputError("it is too long to differentiate");
  const auto next = static_cast<Node>(nodes_.size());
  // NaN has no place in the order of the index.
  const Node node =
      std::isnan(operation.value) ? next : index_.try_emplace(operation, next).first->second;
  if (node == next) nodes_.push_back(operation);
  return node;
}

FormulaGraph::Node FormulaGraph::constant(double value) {
  return intern({Op::constant, {}, value});
}

bool FormulaGraph::is_constant(Node node, double value) const {
  return nodes_[node].op == Op::constant && nodes_[node].value == value;
}

FormulaGraph::Node FormulaGraph::add(const Term& term, Node time) {
  if (term.op == Op::constant) return constant(term.value);
  if (term.op == Op::t) return time;
  if (term.op < Op::t) return static_cast<Node>(term.op) - static_cast<Node>(Op::x);
  if (term.op == Op::temperature) return temperature;
  if (term.op == Op::field) return intern({Op::field, {}, term.value});
  if (term.op == Op::random) return intern({Op::random, {0, 1, 2}, term.value});
  std::array<Node, 3> operands{};
  for (std::size_t k = 0; k < term.operands.size(); ++k)
    operands.at(k) = add(term.operands[k], time);
  if (term.op != Op::table) return make(term.op, operands[0], operands[1], operands[2]);
  const auto number = std::ranges::find(tables_, term.table) - tables_.begin();
  if (number == std::ssize(tables_)) tables_.push_back(term.table);
  return intern({Op::table, operands, static_cast<double>(number)});
}

// Products and a square root are many times quicker than pow.
FormulaGraph::Node FormulaGraph::power(Node base, double exponent) {
  if (exponent < 0) return make(Op::divide, constant(1), power(base, -exponent));
  if (exponent == 0) return constant(1);
  if (exponent == 0.5) return make(Op::sqrt, base);
  return make(Op::multiply, base, power(base, exponent - 1));
}

std::optional<FormulaGraph::Node> FormulaGraph::simplify(Op op, Node a, Node b) {
  if (rewriting_ == Rewriting::none) return std::nullopt;
  const Operation first = nodes_[a];
  const Operation second = nodes_[b];
  const int count = operand_count(op);
  if (count == 1 && first.op == Op::constant) return constant(apply(op, first.value));
  if (count == 2 && first.op == Op::constant && second.op == Op::constant)
    return constant(apply(op, first.value, second.value));
  if (op == Op::power && second.op == Op::constant && std::abs(second.value) <= 8 &&
      std::fmod(second.value, 0.5) == 0)
    return power(a, second.value);
  if (rewriting_ == Rewriting::divisors && op == Op::divide && second.op == Op::constant &&
      std::isnormal(static_cast<float>(second.value)))
    return make(Op::multiply, a, constant(1 / second.value));
  const bool scales = op == Op::multiply || op == Op::divide;
  if (scales && (is_constant(a, 0) || is_constant(b, 1))) return a;
  if (op == Op::multiply && (is_constant(b, 0) || is_constant(a, 1))) return b;
  if ((op == Op::add || op == Op::subtract) && is_constant(b, 0)) return a;
  if (op == Op::add && is_constant(a, 0)) return b;
  return std::nullopt;
}

FormulaGraph::Node FormulaGraph::make(Op op, Node a, Node b, Node c) {
  if (op == Op::choose && b == c) return b;
  if (const auto simpler = simplify(op, a, b)) return *simpler;
  if ((op == Op::add || op == Op::multiply) && b < a) std::swap(a, b);
  return intern({op, {a, b, c}, 0});
}

// Of a function of one value, by that value.
FormulaGraph::Node FormulaGraph::outer_derivative(Node node) {
  const Op op = nodes_[node].op;
  const Node a = nodes_[node].operands[0];
  const auto over = [&](double top, Node bottom) {
    return make(Op::divide, constant(top), bottom);
  };
  const auto plus_square = [&](double number, double sign, Node of) {
    return make(sign > 0 ? Op::add : Op::subtract, constant(number), make(Op::multiply, of, of));
  };
  const double bell = 2 * std::numbers::inv_sqrtpi;
  // clang-format off
  switch (op) {
    case Op::negate: return constant(-1);
    case Op::abs: return make(Op::sign, a);
    case Op::sqrt: return over(0.5, node);
    case Op::exp: return node;
    case Op::log: return over(1, a);
    case Op::log2: return over(std::numbers::log2e, a);
    case Op::log10: return over(std::numbers::log10e, a);
    case Op::erf: return over(bell, make(Op::exp, plus_square(0, 1, a)));
    case Op::erfc: return over(-bell, make(Op::exp, plus_square(0, 1, a)));
    case Op::sin: return make(Op::cos, a);
    case Op::cos: return make(Op::negate, make(Op::sin, a));
    case Op::tan: return plus_square(1, 1, node);
    case Op::asin: return over(1, make(Op::sqrt, plus_square(1, -1, a)));
    case Op::acos: return over(-1, make(Op::sqrt, plus_square(1, -1, a)));
    case Op::atan: return over(1, plus_square(1, 1, a));
    case Op::sinh: return make(Op::cosh, a);
    case Op::cosh: return make(Op::sinh, a);
    case Op::tanh: return plus_square(1, -1, node);
    case Op::asinh: return over(1, make(Op::sqrt, plus_square(1, 1, a)));
    case Op::acosh: return over(1, make(Op::sqrt, plus_square(-1, 1, a)));
    case Op::atanh: return over(1, plus_square(1, -1, a));
    case Op::table: return intern({Op::table_slope, {a}, nodes_[node].value});
    default: return constant(0);
  }
  // clang-format on
}

// `slopes` has those of its operands.
FormulaGraph::Node FormulaGraph::chain_rule(Node node, const std::vector<Node>& slopes) {
  const Op op = nodes_[node].op;
  const auto [a, b, c] = nodes_[node].operands;
  const Node da = slopes[a];
  const Node db = slopes[b];
  const auto times = [&](Node first, Node second) { return make(Op::multiply, first, second); };
  if (operand_count(op) == 1) return times(outer_derivative(node), da);
  switch (op) {
    case Op::add:
    case Op::subtract:
      return make(op, da, db);
    case Op::multiply:
      return make(Op::add, times(da, b), times(a, db));
    case Op::divide:
      return make(Op::divide, make(Op::subtract, da, times(node, db)), b);
    case Op::power:
      return make(Op::add,
                  times(times(b, make(Op::power, a, make(Op::subtract, b, constant(1)))), da),
                  times(times(node, make(Op::log, a)), db));
    case Op::mod:
      return make(Op::subtract, da, times(db, make(Op::floor, make(Op::divide, a, b))));
    case Op::min:
      return make(Op::choose, make(Op::less, b, a), db, da);
    case Op::max:
      return make(Op::choose, make(Op::less, a, b), db, da);
    case Op::atan2:
      return make(Op::divide, make(Op::subtract, times(da, b), times(a, db)),
                  make(Op::add, times(a, a), times(b, b)));
    case Op::choose:
      return make(Op::choose, a, db, slopes[c]);
    default:
      return constant(0);
  }
}

FormulaGraph::Node FormulaGraph::derivative(Node of, const Rates& rates) {
  std::vector<Node> slopes(nodes_.size(), constant(0));
  std::ranges::copy(rates, slopes.begin());
  for (const Node node : steps_towards({&of, 1})) slopes[node] = chain_rule(node, slopes);
  return slopes[of];
}

FormulaGraph::Node FormulaGraph::derivative_by_field(Node of, int field) {
  const Node zero = constant(0);
  std::vector<Node> slopes(nodes_.size(), zero);
  for (const Node node : steps_towards({&of, 1})) {
    const bool is_wanted = nodes_[node].op == Op::field && nodes_[node].value == field;
    slopes[node] = is_wanted ? constant(1) : chain_rule(node, slopes);
  }
  return slopes[of];
}

std::span<const FormulaGraph::Node> FormulaGraph::operands_of(Node node) const {
  return std::span(nodes_[node].operands).first(operand_count(nodes_[node].op));
}

// Depth first, so that few values wait at a time.
std::vector<FormulaGraph::Node> FormulaGraph::steps_towards(std::span<const Node> outputs) const {
  std::vector<Node> order;
  std::vector<bool> is_known(nodes_.size());
  std::fill_n(is_known.begin(), tape_inputs, true);
  for (std::vector<Node> pending(outputs.rbegin(), outputs.rend()); !pending.empty();) {
    const Node node = pending.back();
    const std::span operands = operands_of(node);
    const auto lacking = std::ranges::find_if(operands, [&](Node each) { return !is_known[each]; });
    if (lacking != operands.end()) {
      pending.push_back(*lacking);
      continue;
    }
    pending.pop_back();
    if (!is_known[node]) order.push_back(node);
    is_known[node] = true;
  }
  return order;
}

Tape FormulaGraph::record(std::span<const Node> outputs) const {
  const std::vector<Node> order = steps_towards(outputs);
  std::vector<int> reads(nodes_.size());
  for (const Node output : outputs) ++reads[output];
  for (const Node node : order) {
    for (const Node operand : operands_of(node)) ++reads[operand];
  }
  std::vector<int> slots(nodes_.size());
  std::iota(slots.begin(), slots.begin() + tape_inputs, 0);
  std::vector<int> vacant(tape_slots - tape_inputs);
  std::iota(vacant.rbegin(), vacant.rend(), tape_inputs);
  Tape tape{.tables = tables_};
  for (const Node node : order) {
    if (vacant.empty()) throw InputError("it has too many parts: split it into several fields");
    const auto& [op, operands, value] = nodes_[node];
    slots[node] = vacant.back();
    vacant.pop_back();
    tape.steps.push_back(
        {op, slots[node], {slots[operands[0]], slots[operands[1]], slots[operands[2]]}, value});
    for (const Node operand : operands_of(node)) {
      if (--reads[operand] == 0 && operand >= tape_inputs) vacant.push_back(slots[operand]);
    }
  }
  for (const Node output : outputs) tape.outputs.push_back(slots[output]);
  return tape;
}

}  // namespace laplace
