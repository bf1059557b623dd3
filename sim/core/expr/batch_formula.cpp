#include "sim/core/expr/batch_formula.hpp"

#include "sim/core/expr/graph.hpp"
#include "sim/core/expr/table.hpp"
#include "sim/device/cpu/parallel.hpp"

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
}

template <int lanes>
void BatchFormula::run(std::span<const int> indices, const Arrays& arrays, double time) const {
  const auto count = static_cast<int>(indices.size());
  double slots[tape_slots][lanes];
  for (int k = 0; k < count; ++k) {
    for (int axis = 0; axis < 3; ++axis)
      slots[axis][k] = uses_space_ ? arrays.places[indices[k]][axis] : 0;
    slots[3][k] = time;
    slots[FormulaGraph::temperature][k] = uses_temperature_ ? arrays.temperatures[indices[k]] : 0;
  }
  for (const TapeStep& step : tape_.steps) {
    double* result = slots[step.result];
    if (step.op == Op::less) {
      // Every formula of a material that melts has these.
      for (int k = 0; k < count; ++k)
        result[k] = slots[step.operands[0]][k] < slots[step.operands[1]][k] ? 1 : 0;
    } else if (step.op < Op::field) {
      run_tape<lanes>(&step, 1, slots, count);
    } else if (step.op == Op::field) {
      const auto [values, cells] = arrays.fields;
      for (int k = 0; k < count; ++k)
        result[k] = values[static_cast<int>(step.value) * cells + indices[k] % cells];
    } else if (step.op == Op::random) {
      for (int k = 0; k < count; ++k)
        result[k] = random_at({slots[0][k], slots[1][k], slots[2][k]}, step.value);
    } else {
      const Table& table = *tape_.tables[static_cast<std::size_t>(step.value)];
      for (int k = 0; k < count; ++k) {
        const Table::Piece piece = table.at(slots[step.operands[0]][k]);
        result[k] = step.op == Op::table ? piece.value : piece.slope;
      }
    }
  }
  for (int k = 0; k < count; ++k) {
    arrays.values[indices[k]] = slots[tape_.outputs[0]][k];
    const double slope = slots[tape_.outputs[1]][k];
    if (arrays.slopes != nullptr) arrays.slopes[indices[k]] = std::isfinite(slope) ? slope : 0;
  }
}

void BatchFormula::evaluate(std::span<const int> indices, const Arrays& arrays, double time,
                            int threads) const {
  constexpr std::size_t lanes = 64;
  parallel_for(static_cast<std::int64_t>(divide_up(indices.size(), lanes)),
               all_threads_or_one(8 * std::ssize(indices), threads), [&](std::size_t batch) {
                 const std::span rest = indices.subspan(batch * lanes);
                 run<lanes>(rest.first(std::min(lanes, rest.size())), arrays, time);
               });
}

BatchFormula::Result BatchFormula::at(const Place& place, double time, double temperature,
                                      Fields fields) const {
  Result result{};
  run<1>(std::array{0}, {&place, &temperature, &result.value, &result.slope, fields}, time);
  return result;
}

}  // namespace laplace
