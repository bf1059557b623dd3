// An expression as instructions for a stack machine, which runs on the host and on a GPU alike.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "sim/core/portable.hpp"

namespace laplace {

// In groups, by how many values they take from the stack.
// clang-format off
enum class Op {
  constant, x, y, z, t,
  negate, abs, sign, rint, floor, ceil, sqrt, exp, log, log2, log10, erf, erfc,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh,
  add, subtract, multiply, divide, power, mod, min, max, atan2,
  less, less_equal, greater, greater_equal, equal, not_equal, both, either,
  choose,  // only in a Term
  skip, skip_unless,
  temperature, liquid, field, random, table, table_slope,  // no stack machine takes these
};
// clang-format on

struct Table;

inline constexpr int most_fields = 8;

// A parsed expression.
struct Term {
  Op op = Op::constant;
  double value = 0;  // of a constant; or the seed of rand(), or the number of a field
  std::vector<Term> operands;
  std::shared_ptr<const Table> table;

  bool uses(Op wanted) const;
  bool uses_state() const { return uses(Op::temperature) || uses(Op::liquid) || uses(Op::field); }
  // Whether a stack machine can run it.
  bool is_plain() const;
  bool uses_time() const;
  bool uses_space() const;
  bool is_zero() const { return op == Op::constant && value == 0; }
};

// What is left of a sum without its parts that are not plain.
Term plain_part(const Term& term);
// Whether it has a table of the time alone.
bool has_time_series(const Term& term);
// Whether it divides by something that depends on the state, and so may have a pole.
bool divides_by_state(const Term& term);

struct Factors {
  Term of_space;
  Term of_time;
};

// As f(x, y, z) · g(t), if it is written as such a product.
std::optional<Factors> separate(const Term& term);

struct Instruction {
  Op op;
  double value;  // a constant, or how many instructions to skip
};

inline constexpr int deepest_stack = 32;

// Appends the term's instructions to `code`, and returns where they are. Throws InputError if they
// would need a deeper stack.
Range compile(const Term& term, std::vector<Instruction>& code);

struct Event {
  std::array<double, 3> place{};
  double time = 0;
};

// clang-format off
LAPLACE_PORTABLE double apply(Op op, double a) {
  switch (op) {
    case Op::negate: return -a;
    case Op::abs: return std::abs(a);
    case Op::sign: return a < 0 ? -1 : (a > 0 ? 1 : 0);
    case Op::rint: return std::floor(a + 0.5);
    case Op::floor: return std::floor(a);
    case Op::ceil: return std::ceil(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::log2: return std::log2(a);
    case Op::log10: return std::log10(a);
    case Op::erf: return std::erf(a);
    case Op::erfc: return std::erfc(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::asin: return std::asin(a);
    case Op::acos: return std::acos(a);
    case Op::atan: return std::atan(a);
    case Op::sinh: return std::sinh(a);
    case Op::cosh: return std::cosh(a);
    case Op::tanh: return std::tanh(a);
    case Op::asinh: return std::asinh(a);
    case Op::acosh: return std::acosh(a);
    default: return std::atanh(a);
  }
}

LAPLACE_PORTABLE double apply(Op op, double a, double b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::power: return b == 2 ? a * a : std::pow(a, b);
    case Op::mod: return a - b * std::floor(a / b);
    case Op::min: return b < a ? b : a;
    case Op::max: return a < b ? b : a;
    case Op::atan2: return std::atan2(a, b);
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    case Op::greater: return a > b ? 1 : 0;
    case Op::greater_equal: return a >= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    case Op::not_equal: return a != b ? 1 : 0;
    case Op::both: return a != 0 && b != 0 ? 1 : 0;
    default: return a != 0 || b != 0 ? 1 : 0;
  }
}
// clang-format on

// Not inlined, since it holds the whole mathematics library.
LAPLACE_PORTABLE_CALL double evaluate(const Instruction* code, Range program, const Event& event) {
  // The top of the stack stays in a register.
  double top = 0;
  double below[deepest_stack];
  int depth = 0;
  for (int at = program.begin; at < program.end; ++at) {
    const Instruction& now = code[at];
    if (now.op <= Op::t) {
      below[depth++] = top;
      const int axis = static_cast<int>(now.op) - static_cast<int>(Op::x);
      top = now.op == Op::constant ? now.value : (now.op == Op::t ? event.time : event.place[axis]);
    } else if (now.op < Op::add) {
      top = apply(now.op, top);
    } else if (now.op < Op::choose) {
      top = apply(now.op, below[--depth], top);
    } else {
      if (now.op == Op::skip || top == 0) at += static_cast<int>(now.value);
      if (now.op == Op::skip_unless) top = below[--depth];
    }
  }
  return top;
}

}  // namespace laplace
