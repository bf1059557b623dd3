// A formula of a general problem, on any device. A GPU compiles one that it will need often.
#pragma once

#include "sim/core/expr/batch_formula.hpp"
#include "sim/core/expr/cuda_source.hpp"
#include "sim/device/generated_kernel.hpp"

namespace laplace::heat {

struct InterpretFormula {
  FormulaView formula;
  const int* indices;
  FormulaArrays arrays;
  double time;

  LAPLACE_PORTABLE void operator()(int k) const {
    const int i = indices[k];
    const auto [values, cells] = arrays.fields;
    const ValueAndSlope found =
        formula.at(arrays.places[i], time, formula.uses_temperature ? arrays.temperatures[i] : 0,
                   {values != nullptr ? values + i % cells : nullptr, cells});
    arrays.values[i] = found.value;
    if (arrays.slopes != nullptr) arrays.slopes[i] = found.slope;
  }
};

// `formulas` has a function called `formula`.
KernelSource write_formula_kernel(const CudaFormulas& formulas);

class DeviceFormula : public BatchFormula {
 public:
  DeviceFormula(const AnyBackend& backend, BatchFormula formula);

  // For the backend's loops.
  FormulaView on_device() const;
  // All arrays are the backend's. The values and slopes at the indices are set.
  void evaluate_at(const DeviceArray<int>& indices, const FormulaArrays& arrays, double time);

 private:
  DeviceArray<TapeStep> steps_;
  DeviceTables device_tables_;
  CudaFormulas code_{sizeof(double)};
  std::optional<GeneratedKernel> kernel_;
  bool is_new_ = true;
};

}  // namespace laplace::heat
