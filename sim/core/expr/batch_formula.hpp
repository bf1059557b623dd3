// A formula and its derivative by the temperature, at many points at a time, on the CPU.
#pragma once

#include <span>

#include "sim/core/expr/tape.hpp"

namespace laplace {

class BatchFormula {
 public:
  using Place = std::array<double, 3>;

  // Coupled fields, one after another. Indices count on through them all.
  struct Fields {
    const double* values;
    int cells;  // of each
  };

  // Each has an entry for every index. Any may be null if it is not needed.
  struct Arrays {
    const Place* places;
    const double* temperatures;
    double* values;
    double* slopes;  // 0 where it is not finite
    Fields fields{};
  };

  // The term has no Op::liquid. Throws InputError if it is too long.
  explicit BatchFormula(const Term& term);

  bool uses_space() const { return uses_space_; }
  bool uses_time() const { return uses_time_; }
  // Or any field.
  bool uses_temperature() const { return uses_temperature_; }

  void evaluate(std::span<const int> indices, const Arrays& arrays, double time, int threads) const;

  struct Result {
    double value;
    double slope;
  };
  Result at(const Place& place, double time, double temperature, Fields fields = {}) const;

 private:
  template <int lanes>
  void run_own_step(const TapeStep& step, double (*slots)[lanes], std::span<const int> indices,
                    Fields fields) const;
  template <int lanes>
  void run(std::span<const int> indices, const Arrays& arrays, double time) const;

  Tape tape_;
  bool uses_space_;
  bool uses_time_;
  bool uses_temperature_;
};

}  // namespace laplace
