// Formulas as straight-line code, in which each shared part is worked out once. It runs on many
// points at a time, on the host and on a GPU alike.
#pragma once

#include "sim/core/expr/program.hpp"

namespace laplace {

// The first slots hold x, y, z and t, and then the rates of x, y and z.
inline constexpr int tape_inputs = 7;
inline constexpr int tape_slots = 96;

struct TapeStep {
  Op op;
  int result;
  std::array<int, 3> operands;
  double value;  // of a constant; or a seed, or the number of a table or a field
};

struct Tape {
  std::vector<TapeStep> steps;
  std::vector<int> outputs;  // their slots
  std::vector<std::shared_ptr<const Table>> tables;
};

// Those of rand() are x, y and z.
constexpr int operand_count(Op op) {
  if (op <= Op::t || op == Op::field) return 0;
  if (op < Op::add || op >= Op::table) return 1;
  return op < Op::choose ? 2 : 3;
}

LAPLACE_PORTABLE_CALL double apply_any(Op op, double a, double b) {
  return op < Op::add ? apply(op, a) : apply(op, a, b);
}

// For the first `count` lanes.
template <int lanes>
LAPLACE_PORTABLE void run_tape(const TapeStep* steps, int length, double (*slots)[lanes],
                               int count) {
  for (int at = 0; at < length; ++at) {
    const TapeStep step = steps[at];
    const double* a = slots[step.operands[0]];
    const double* b = slots[step.operands[1]];
    const double* c = slots[step.operands[2]];
    const auto each = [&](const auto& value) {
      for (int k = 0; k < count; ++k) slots[step.result][k] = value(k);
    };
    // The usual ones have loops of their own, which become vector code.
    switch (step.op) {
      case Op::constant:
        each([&](int /*k*/) { return step.value; });
        break;
      case Op::add:
        each([&](int k) { return a[k] + b[k]; });
        break;
      case Op::subtract:
        each([&](int k) { return a[k] - b[k]; });
        break;
      case Op::multiply:
        each([&](int k) { return a[k] * b[k]; });
        break;
      case Op::divide:
        each([&](int k) { return a[k] / b[k]; });
        break;
      case Op::negate:
        each([&](int k) { return -a[k]; });
        break;
      case Op::sqrt:
        each([&](int k) { return std::sqrt(a[k]); });
        break;
      case Op::choose:
        each([&](int k) { return a[k] != 0 ? b[k] : c[k]; });
        break;
      default:
        each([&](int k) { return apply_any(step.op, a[k], b[k]); });
    }
  }
}

}  // namespace laplace
