#include "sim/heat/general/device_formula.hpp"

#include <utility>

namespace laplace::heat {

KernelSource write_formula_kernel(const CudaFormulas& formulas) {
  return {formulas.source(1) + "\n#include \"sim/heat/generated/evaluate.cuh\"\n", "evaluate"};
}

DeviceFormula::DeviceFormula(const AnyBackend& backend, BatchFormula formula)
    : BatchFormula(std::move(formula)),
      steps_(backend, tape().steps),
      device_tables_(backend, tape().tables) {}

FormulaView DeviceFormula::on_device() const {
  FormulaView own = view();
  own.steps = steps_.data();
  own.tables = device_tables_.views();
  return own;
}

void DeviceFormula::evaluate_at(const DeviceArray<int>& indices, const FormulaArrays& arrays,
                                double time) {
  if (indices.empty()) return;
  const AnyBackend& backend = indices.backend();
  const int count = indices.size();
  if (!backend.is_gpu())
    return evaluate({indices.data(), indices.data() + count}, arrays, time,
                    backend.launch().threads);
  if (std::exchange(is_new_, false) && (uses_time() || uses_temperature()) &&
      compiles_formulas(backend.launch().device)) {
    code_.add("formula", tape());
    if (code_.numbers({&time, 1}, nullptr).size() <= most_number_bytes)
      kernel_.emplace(write_formula_kernel(code_), backend.launch());
  }
  if (!kernel_)
    return backend.for_each(count, InterpretFormula{on_device(), indices.data(), arrays, time});
  constexpr int block = 256;
  const std::vector<std::byte> numbers = code_.numbers({&time, 1}, device_tables_.views());
  const int* const where = indices.data();
  kernel_->queue(divide_up(count, block), block,
                 {numbers.data(), &count, bytes_of_pointer(where), &arrays});
}

}  // namespace laplace::heat
