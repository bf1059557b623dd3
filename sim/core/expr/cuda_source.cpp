#include "sim/core/expr/cuda_source.hpp"

#include <bit>
#include <map>

#include <fmt/format.h>

namespace laplace {
namespace {

// Of the operands {0}, {1} and {2}.
std::string_view cuda_pattern_of(Op op) {
  // clang-format off
  static const std::map<Op, std::string_view> patterns{
      {Op::negate, "-{0}"}, {Op::abs, "fabs({0})"}, {Op::sign, "{0} < 0 ? -1 : {0} > 0"},
      {Op::rint, "floor({0} + 0.5)"}, {Op::floor, "floor({0})"}, {Op::ceil, "ceil({0})"},
      {Op::sqrt, "sqrt({0})"}, {Op::exp, "exp({0})"}, {Op::log, "log({0})"},
      {Op::log2, "log2({0})"}, {Op::log10, "log10({0})"}, {Op::erf, "erf({0})"},
      {Op::erfc, "erfc({0})"}, {Op::sin, "sin({0})"}, {Op::cos, "cos({0})"}, {Op::tan, "tan({0})"},
      {Op::asin, "asin({0})"}, {Op::acos, "acos({0})"}, {Op::atan, "atan({0})"},
      {Op::sinh, "sinh({0})"}, {Op::cosh, "cosh({0})"}, {Op::tanh, "tanh({0})"},
      {Op::asinh, "asinh({0})"}, {Op::acosh, "acosh({0})"}, {Op::atanh, "atanh({0})"},
      {Op::add, "{0} + {1}"}, {Op::subtract, "{0} - {1}"}, {Op::multiply, "{0} * {1}"},
      {Op::divide, "{0} / {1}"}, {Op::power, "{1} == 2 ? {0} * {0} : pow({0}, {1})"},
      {Op::mod, "{0} - {1} * floor({0} / {1})"}, {Op::min, "{1} < {0} ? {1} : {0}"},
      {Op::max, "{0} < {1} ? {1} : {0}"}, {Op::atan2, "atan2({0}, {1})"},
      {Op::less, "{0} < {1}"}, {Op::less_equal, "{0} <= {1}"}, {Op::greater, "{0} > {1}"},
      {Op::greater_equal, "{0} >= {1}"}, {Op::equal, "{0} == {1}"}, {Op::not_equal, "{0} != {1}"},
      {Op::both, "{0} != 0 && {1} != 0"}, {Op::either, "{0} != 0 || {1} != 0"},
      {Op::choose, "{0} != 0 ? {1} : {2}"}};
  // clang-format on
  return patterns.at(op);
}

std::string cuda_value_of(const TapeStep& step) {
  // By its bits, which also serves for an infinity.
  if (step.op == Op::constant)
    return fmt::format("__longlong_as_double({:#x}ULL)", std::bit_cast<std::uint64_t>(step.value));
  const auto operand = [&](int k) { return fmt::format("slot[{}]", step.operands.at(k)); };
  return fmt::format(fmt::runtime(cuda_pattern_of(step.op)), operand(0), operand(1), operand(2));
}

}  // namespace

std::string tape_as_cuda(std::span<const TapeStep> steps) {
  std::string text;
  for (const TapeStep& step : steps)
    text += fmt::format("  slot[{}] = {};\n", step.result, cuda_value_of(step));
  return text;
}

}  // namespace laplace
