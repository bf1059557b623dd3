// A formula and its derivative by the temperature, interpreted at one point, on any device.
#pragma once

#include "sim/core/expr/functions.hpp"
#include "sim/core/expr/tape.hpp"

namespace laplace {

using Coordinates = std::array<double, 3>;

struct ValueAndSlope {
  double value;
  double slope;  // 0 where it is not finite
};

// Coupled fields, one after another. Indices count on through them all.
struct FieldValues {
  const double* values;
  int cells;  // of each
};

// Each has an entry for every index. Any but the values may be null if it is not needed.
struct FormulaArrays {
  const Coordinates* places;
  const double* temperatures;
  double* values;
  double* slopes;
  FieldValues fields{};
};

struct FormulaView {
  const TapeStep* steps;
  int length;
  std::array<int, 2> outputs;
  const TableView* tables;
  bool uses_temperature;  // or any field

  // `fields` begin at this point's own value of the first.
  LAPLACE_PORTABLE_CALL ValueAndSlope at(const Coordinates& place, double time, double temperature,
                                         FieldValues fields = {}) const {
    double slots[tape_slots];
    for (int axis = 0; axis < 3; ++axis) slots[axis] = place[axis];
    slots[3] = time;
    slots[4] = temperature;
    for (int k = 0; k < length; ++k) slots[steps[k].result] = take(steps[k], slots, fields);
    return {slots[outputs[0]], std::isfinite(slots[outputs[1]]) ? slots[outputs[1]] : 0};
  }

 private:
  LAPLACE_PORTABLE double take(const TapeStep& step, const double* slots,
                               FieldValues fields) const {
    const double a = slots[step.operands[0]];
    const double b = slots[step.operands[1]];
    if (step.op == Op::constant) return step.value;
    if (step.op < Op::choose) return apply_any(step.op, a, b);
    if (step.op == Op::choose) return a != 0 ? b : slots[step.operands[2]];
    if (step.op == Op::random) return random_at(a, b, slots[step.operands[2]], step.value);
    const auto number = static_cast<std::ptrdiff_t>(step.value);
    if (step.op == Op::field) return fields.values[number * fields.cells];
    const TableView::Piece piece = tables[number].at(a);
    return step.op == Op::table ? piece.value : piece.slope;
  }
};

}  // namespace laplace
