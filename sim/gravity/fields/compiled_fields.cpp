#include "sim/gravity/fields/compiled_fields.hpp"

#include <fmt/format.h>

#include "sim/core/expr/cuda_source.hpp"
#include "sim/device/generated_kernel.hpp"

namespace laplace::gravity {

std::string write_field_kernel(const ExternalFields& fields) {
  std::string formulas;
  for (auto at = static_cast<std::size_t>(FieldQuantity::acceleration); at < fields.formulas.size();
       at += 3) {
    const auto [steps, outputs] = fields.formulas[at];
    formulas += tape_as_cuda(std::span(fields.steps).subspan(steps.begin, steps.size()));
    for (int axis = 0; axis < 3; ++axis)
      formulas += fmt::format("  pull[{}] += slot[{}];\n", axis, outputs.at(axis));
  }
  return fmt::format(R"(
extern "C" __global__ void add_fields(int count, const double* positions, const int* places,
                                      double* sums, double unit, double time) {{
  const long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double slot[{}] = {{positions[3 * i], positions[3 * i + 1], positions[3 * i + 2], time}};
  double pull[3] = {{}};
{}
  double* sum = sums + 4 * (places ? places[i] : i);
  for (int axis = 0; axis < 3; ++axis) sum[axis] += pull[axis] / unit;
}})",
                     tape_slots, formulas);
}

AddFormulas compile_fields(const ExternalFields& fields, const Launch& launch) {
  if (fields.formulas.empty() || !compiles_formulas(launch.device)) return {};
  return [kernel = GeneratedKernel({write_field_kernel(fields), "add_fields"}, launch)](
             BodyArrays bodies, ForceSum<double>* sums, double time) {
    constexpr int block = 128;
    kernel.queue(divide_up(bodies.count, block), block,
                 {&bodies.count, bytes_of_pointer(bodies.position), bytes_of_pointer(bodies.slots),
                  bytes_of_pointer(sums), &bodies.scaling.acceleration, &time});
  };
}

}  // namespace laplace::gravity
