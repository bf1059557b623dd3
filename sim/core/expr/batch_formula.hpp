// A formula and its derivative by the temperature, at many points at a time, on the CPU.
#pragma once

#include <span>

#include "sim/core/expr/formula_view.hpp"

namespace laplace {

class BatchFormula {
 public:
  // The term has no Op::liquid. Throws InputError if it is too long.
  explicit BatchFormula(const Term& term);

  bool uses_space() const { return uses_space_; }
  bool uses_time() const { return uses_time_; }
  // Or any field.
  bool uses_temperature() const { return uses_temperature_; }
  // Its outputs are the value and the slope.
  const Tape& tape() const { return tape_; }
  FormulaView view() const;

  void evaluate(std::span<const int> indices, const FormulaArrays& arrays, double time,
                int threads) const;
  ValueAndSlope at(const Coordinates& place, double time, double temperature) const {
    return view().at(place, time, temperature);
  }

 private:
  static constexpr int lanes = 64;

  void run_own_step(const TapeStep& step, double (*slots)[lanes], std::span<const int> indices,
                    FieldValues fields) const;
  void run(std::span<const int> indices, const FormulaArrays& arrays, double time) const;

  Tape tape_;
  std::vector<TableView> tables_;
  bool uses_space_;
  bool uses_time_;
  bool uses_temperature_;
};

}  // namespace laplace
