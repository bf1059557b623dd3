#include "sim/core/expr/interval.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "sim/core/expr/table.hpp"

namespace laplace {
namespace {

using std::numbers::pi;

constexpr double unbounded = std::numeric_limits<double>::infinity();
constexpr Interval any_number{-unbounded, unbounded};
constexpr Interval anything{-unbounded, unbounded, true};

Interval hull(std::initializer_list<double> values) {
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return anything;
  return {std::min(values), std::max(values)};
}

Interval hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

// For a function that is monotonic where it is defined, which is from `first` to `last`.
Interval monotonic(Op op, const Interval& a, double first = -unbounded, double last = unbounded) {
  Interval range =
      hull({apply(op, std::clamp(a.low, first, last)), apply(op, std::clamp(a.high, first, last))});
  range.may_be_nan |= a.low < first || a.high > last;
  return range;
}

Interval magnitudes(const Interval& a) {
  return hull({std::abs(a.low), std::abs(a.high), a.contains(0) ? 0 : std::abs(a.low)});
}

bool meets(const Interval& a, double first, double period) {
  return first + std::ceil((a.low - first) / period) * period <= a.high;
}

Interval wave(Op op, const Interval& a) {
  if (!std::isfinite(a.width())) return {-1, 1, true};
  const double crest = op == Op::sin ? pi / 2 : 0;
  const Interval ends = monotonic(op, a);
  return {meets(a, crest + pi, 2 * pi) ? -1 : ends.low, meets(a, crest, 2 * pi) ? 1 : ends.high};
}

// clang-format off
Interval enclose_function(Op op, const Interval& a) {
  switch (op) {
    case Op::abs: return magnitudes(a);
    case Op::cosh: return monotonic(op, magnitudes(a));
    case Op::sin: case Op::cos: return wave(op, a);
    case Op::tan: return meets(a, pi / 2, pi) ? any_number : monotonic(op, a);
    case Op::sqrt: case Op::log: case Op::log2: case Op::log10: return monotonic(op, a, 0);
    case Op::asin: case Op::acos: case Op::atanh: return monotonic(op, a, -1, 1);
    case Op::acosh: return monotonic(op, a, 1);
    default: return monotonic(op, a);
  }
}
// clang-format on

// For an operation that is monotonic in each operand.
Interval corners(Op op, const Interval& a, const Interval& b) {
  return hull({apply(op, a.low, b.low), apply(op, a.low, b.high), apply(op, a.high, b.low),
               apply(op, a.high, b.high)});
}

Interval enclose_power(const Interval& base, const Interval& exponent) {
  if (base.low >= 0) return corners(Op::power, base, exponent);
  if (exponent.width() != 0) return anything;
  if (exponent.low != std::floor(exponent.low)) {
    Interval range = corners(Op::power, {0, std::max(base.high, 0.0)}, exponent);
    range.may_be_nan = true;
    return range;
  }
  if (std::fmod(exponent.low, 2) == 0) return corners(Op::power, magnitudes(base), exponent);
  return exponent.low < 0 && base.contains(0) ? any_number : corners(Op::power, base, exponent);
}

Interval enclose_mod(const Interval& a, const Interval& b) {
  if (b.contains(0) || !std::isfinite(a.width() + b.width())) return anything;
  const Interval turns = monotonic(Op::floor, corners(Op::divide, a, b));
  return turns.width() == 0 ? corners(Op::mod, a, b) : hull(b, {});
}

Interval truth(bool may_be_false, bool may_be_true) {
  return {may_be_false ? 0.0 : 1.0, may_be_true ? 1.0 : 0.0};
}

Interval enclose_condition(Op op, const Interval& a, const Interval& b) {
  if (op == Op::both)
    return truth(a.contains(0) || b.contains(0), a.may_be_true() && b.may_be_true());
  if (op == Op::either)
    return truth(a.contains(0) && b.contains(0), a.may_be_true() || b.may_be_true());
  const bool may_be_nan = a.may_be_nan || b.may_be_nan;
  if (op != Op::equal && op != Op::not_equal) {
    const Interval range = corners(op, a, b);
    return {may_be_nan ? 0 : range.low, range.high};
  }
  const bool may_meet = a.low <= b.high && b.low <= a.high;
  const bool may_differ = may_be_nan || a.low != b.high || a.high != b.low;
  return op == Op::equal ? truth(may_differ, may_meet) : truth(may_meet, may_differ);
}

// clang-format off
Interval enclose_operation(Op op, const Interval& a, const Interval& b) {
  switch (op) {
    case Op::divide: return b.contains(0) ? Interval{-unbounded, unbounded, a.contains(0)} : corners(op, a, b);
    case Op::power: return enclose_power(a, b);
    case Op::mod: return enclose_mod(a, b);
    case Op::atan2: return a.contains(0) && b.low <= 0 ? Interval{-pi, pi} : corners(op, a, b);
    // These pass over a NaN on their right.
    case Op::min: case Op::max: return b.may_be_nan ? hull(a, corners(op, a, b)) : corners(op, a, b);
    default: return corners(op, a, b);
  }
}
// clang-format on

bool is_same_term(const Term& a, const Term& b) {
  return a.op == b.op && a.value == b.value &&
         std::ranges::equal(a.operands, b.operands, is_same_term);
}

std::size_t axis_of(Op variable) {
  return static_cast<std::size_t>(variable) - static_cast<std::size_t>(Op::x);
}

}  // namespace

Interval enclose(const Term& term, const EventBox& box) {
  if (term.op == Op::constant) return hull({term.value});
  if (term.op <= Op::t) return box[axis_of(term.op)];
  const Interval a = enclose(term.operands[0], box);
  if (term.op == Op::choose) {
    if (!a.may_be_true()) return enclose(term.operands[2], box);
    const Interval chosen = enclose(term.operands[1], box);
    return a.contains(0) ? hull(chosen, enclose(term.operands[2], box)) : chosen;
  }
  Interval range;
  if (term.op < Op::add) {
    range = enclose_function(term.op, a);
    if (term.op == Op::sign && a.may_be_nan) range = hull(range, {});
  } else if (term.op == Op::multiply && is_same_term(term.operands[0], term.operands[1])) {
    range = enclose_power(a, {2, 2});
  } else {
    const Interval b = enclose(term.operands[1], box);
    if (term.op >= Op::less) return enclose_condition(term.op, a, b);
    range = enclose_operation(term.op, a, b);
    range.may_be_nan |= b.may_be_nan;
  }
  range.may_be_nan |= a.may_be_nan;
  return range;
}

double evaluate(const Term& term, const Event& event) {
  if (term.op == Op::constant) return term.value;
  if (term.op <= Op::t) return term.op == Op::t ? event.time : event.place[axis_of(term.op)];
  if (term.op == Op::random)
    return random_at(event.place[0], event.place[1], event.place[2], term.value);
  if (term.op >= Op::temperature && term.op <= Op::field) return NAN;
  const double first = evaluate(term.operands[0], event);
  if (term.op == Op::table) return term.table->at(first).value;
  if (term.op == Op::choose) return evaluate(term.operands[first != 0 ? 1 : 2], event);
  if (term.op < Op::add) return apply(term.op, first);
  return apply(term.op, first, evaluate(term.operands[1], event));
}

}  // namespace laplace
