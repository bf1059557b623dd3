#include "sim/core/expr/batch_formula.hpp"

#include "sim/core/expr/graph.hpp"
#include "sim/core/expr/table.hpp"
#include "sim/core/parallel.hpp"

namespace laplace {

BatchFormula::BatchFormula(const Term& term)
    : uses_space_(term.uses_space()),
      uses_time_(term.uses_time()),
      uses_temperature_(term.uses_state()) {
  FormulaGraph graph;
  const FormulaGraph::Node zero = graph.constant(0);
  const FormulaGraph::Node value = graph.add(term, 3);
  tape_ = graph.record(
      std::array{value, graph.derivative(value, {zero, zero, zero, zero, graph.constant(1)})});
  for (const auto& table : tape_.tables) tables_.push_back(table->view());
}

FormulaView BatchFormula::view() const {
  return {tape_.steps.data(),
          static_cast<int>(tape_.steps.size()),
          {tape_.outputs[0], tape_.outputs[1]},
          tables_.data(),
          uses_temperature_};
}

// Those that run_tape lacks, or is slow at.
void BatchFormula::run_own_step(const TapeStep& step, double (*slots)[lanes],
                                std::span<const int> indices, FieldValues fields) const {
  const double* a = slots[step.operands[0]];
  const double* b = slots[step.operands[1]];
  const auto number = static_cast<int>(step.value);
  const auto each = [&](const auto& value) {
    for (std::size_t k = 0; k < indices.size(); ++k) slots[step.result][k] = value(k);
  };
  switch (step.op) {
    case Op::less:
      return each([&](std::size_t k) { return a[k] < b[k] ? 1.0 : 0.0; });
    case Op::field:
      return each([&](std::size_t k) {
        return fields.values[number * fields.cells + indices[k] % fields.cells];
      });
    case Op::random:
      return each([&](std::size_t k) {
        return random_at(slots[0][k], slots[1][k], slots[2][k], step.value);
      });
    case Op::table:
      return each([&](std::size_t k) { return tables_[number].at(a[k]).value; });
    default:
      return each([&](std::size_t k) { return tables_[number].at(a[k]).slope; });
  }
}

void BatchFormula::run(std::span<const int> indices, const FormulaArrays& arrays,
                       double time) const {
  const auto count = static_cast<int>(indices.size());
  double slots[tape_slots][lanes];
  for (int k = 0; k < count; ++k) {
    for (int axis = 0; axis < 3; ++axis)
      slots[axis][k] = uses_space_ ? arrays.places[indices[k]][axis] : 0;
    slots[3][k] = time;
    slots[FormulaGraph::temperature][k] = uses_temperature_ ? arrays.temperatures[indices[k]] : 0;
  }
  for (const TapeStep& step : tape_.steps) {
    if (step.op == Op::less || step.op >= Op::field) {
      run_own_step(step, slots, indices, arrays.fields);
    } else {
      run_tape<lanes>(&step, 1, slots, count);
    }
  }
  for (int k = 0; k < count; ++k) {
    arrays.values[indices[k]] = slots[tape_.outputs[0]][k];
    const double slope = slots[tape_.outputs[1]][k];
    if (arrays.slopes != nullptr) arrays.slopes[indices[k]] = std::isfinite(slope) ? slope : 0;
  }
}

void BatchFormula::evaluate(std::span<const int> indices, const FormulaArrays& arrays, double time,
                            int threads) const {
  parallel_for(static_cast<std::int64_t>(divide_up<std::size_t>(indices.size(), lanes)),
               all_threads_or_one(8 * std::ssize(indices), threads), [&](std::size_t batch) {
                 const std::span rest = indices.subspan(batch * lanes);
                 run(rest.first(std::min<std::size_t>(lanes, rest.size())), arrays, time);
               });
}

}  // namespace laplace
