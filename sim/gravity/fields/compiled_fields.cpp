#include "sim/gravity/fields/compiled_fields.hpp"

#include <mutex>

#include <fmt/format.h>

#include "sim/core/build.hpp"
#include "sim/core/error.hpp"
#include "sim/core/expr/cuda_source.hpp"
#include "sim/core/messages.hpp"

#if LAPLACE_HAS_CUDA
#include "sim/device/cuda/compiler.hpp"
#include "sim/device/cuda/driver.hpp"
#endif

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

AddFormulas compile_fields([[maybe_unused]] const ExternalFields& fields,
                           [[maybe_unused]] const Launch& launch) {
#if LAPLACE_HAS_CUDA
  if (!launch.device.is_cuda() || fields.formulas.empty()) return {};
  if (!cuda::why_no_nvrtc().empty()) {
    static std::once_flag once;
    std::call_once(once, [] {
      note("the fields' formulas are interpreted, which is slower. " + cuda::why_no_nvrtc());
    });
    return {};
  }
  // With no multiply-add fused, it has the interpreter's bits.
  const cuda::CompiledCode code =
      cuda::compile({.source = {"fields.cu", write_field_kernel(fields)},
                     .options = {"--fmad=false"},
                     .capability = launch.device.capability});
  if (code.image.empty()) throw RunError("NVRTC cannot compile the fields: " + code.log);
  return [kernel =
              std::make_shared<cuda::LoadedFunction>(launch.device.index, code.image, "add_fields"),
          stream = launch.stream](BodyArrays bodies, ForceSum<double>* sums, double time) {
    constexpr int block = 128;
    const auto addresses = [](auto&... values) {
      return std::array{static_cast<void*>(&values)...};
    };
    auto arguments = addresses(bodies.count, bodies.position, bodies.slots, sums,
                               bodies.scaling.acceleration, time);
    kernel->launch({divide_up(bodies.count, block), 1}, {block, 1}, 0, arguments.data(), stream);
  };
#else
  return {};
#endif
}

}  // namespace laplace::gravity
