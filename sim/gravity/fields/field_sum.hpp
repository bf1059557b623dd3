// The sum of a scene's external fields at a batch of points, for the host and the device.
#pragma once

#include "sim/core/expr/tape.hpp"
#include "sim/gravity/fields/analytic.hpp"

namespace laplace::gravity {

// One formula's steps, among those of all, and the slots of its one or three results.
struct FieldFormula {
  Range steps;
  std::array<int, 3> outputs;
};

enum class FieldQuantity { potential, acceleration, jerk };

struct FieldSum {
  const AnalyticField* analytic = nullptr;
  int analytic_count = 0;
  const FieldFormula* formulas = nullptr;  // each field has one for each FieldQuantity
  int formula_count = 0;
  const TapeStep* steps = nullptr;

  constexpr bool is_empty() const { return analytic_count + formula_count == 0; }

  // For at most `lanes` points. A potential goes into x. Only the jerk needs velocities.
  template <FieldQuantity quantity, int lanes>
  LAPLACE_PORTABLE void evaluate(int count, const Vec3* positions, const Vec3* velocities,
                                 double time, Vec3* results) const {
    for (int k = 0; k < count; ++k) {
      Vec3 sum;
      for (const AnalyticField* field = analytic; field != analytic + analytic_count; ++field) {
        if constexpr (quantity == FieldQuantity::potential) sum.x += field->potential(positions[k]);
        if constexpr (quantity == FieldQuantity::acceleration)
          sum = sum + field->acceleration(positions[k]);
        if constexpr (quantity == FieldQuantity::jerk)
          sum = sum + field->acceleration(DualVec3{positions[k], velocities[k]}).slope;
      }
      results[k] = sum;
    }
    if (formula_count == 0) return;
    double slots[tape_slots][lanes];
    for (int k = 0; k < count; ++k) {
      slots[3][k] = time;
      for (int axis = 0; axis < 3; ++axis) {
        slots[axis][k] = positions[k][axis];
        if constexpr (quantity == FieldQuantity::jerk) slots[4 + axis][k] = velocities[k][axis];
      }
    }
    for (int at = static_cast<int>(quantity); at < formula_count; at += 3) {
      const auto [range, outputs] = formulas[at];
      run_tape<lanes>(steps + range.begin, range.size(), slots, count);
      for (int k = 0; k < count; ++k)
        results[k] =
            results[k] + Vec3{slots[outputs[0]][k], slots[outputs[1]][k], slots[outputs[2]][k]};
    }
  }
};

}  // namespace laplace::gravity
