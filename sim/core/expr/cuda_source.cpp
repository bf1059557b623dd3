#include "sim/core/expr/cuda_source.hpp"

#include <algorithm>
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
      {Op::rint, "floor({0} + 0.5f)"}, {Op::floor, "floor({0})"}, {Op::ceil, "ceil({0})"},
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

int count_operations(const Tape& tape) {
  int count = 0;
  for (const TapeStep& step : tape.steps) {
    const bool is_function = (step.op >= Op::sqrt && step.op < Op::add) || step.op == Op::divide ||
                             step.op == Op::power || step.op == Op::atan2 || step.op >= Op::random;
    count += is_function ? 12 : std::min(operand_count(step.op), 1);
  }
  return count;
}

std::string CudaFormulas::name_of(const Value& value) {
  if (!value.name.empty()) return value.name;
  const bool is_timed = uniforms_[value.uniform].uses_time;
  std::vector<int>& read = is_timed ? timed_ : fixed_;
  const auto place = std::ranges::find(read, value.uniform) - read.begin();
  if (place == std::ssize(read)) read.push_back(value.uniform);
  return fmt::format("numbers.{}[{}]", is_timed ? "timed[stage]" : "fixed", place);
}

std::string CudaFormulas::code_for(const TapeStep& step, std::span<const Value> slots) {
  const auto number = static_cast<std::int64_t>(step.value);
  if (step.op == Op::field) return fmt::format("at.field({})", number);
  if (step.op == Op::random) return fmt::format("at.random({})", step.value);
  std::array<std::string, 3> names;
  for (int k = 0; k < operand_count(step.op); ++k)
    names.at(k) = name_of(slots[step.operands.at(k)]);
  if (step.op < Op::table)
    return fmt::format(fmt::runtime(cuda_pattern_of(step.op)), names[0], names[1], names[2]);
  return fmt::format("numbers.tables[{}].at({}).{}", number, names[0],
                     step.op == Op::table ? "value" : "slope");
}

std::vector<bool> CudaFormulas::add(std::string_view name, const Tape& tape) {
  std::vector<Value> slots{{"at.x()"}, {"at.y()"}, {"at.z()"}, {}, {"at.temperature()"}};
  slots.resize(tape_slots);
  std::string body;
  int variables = 0;
  for (const TapeStep& given : tape.steps) {
    TapeStep step = given;
    if (step.op >= Op::table) step.value += static_cast<double>(tables_.size());
    Uniform part{step, false};
    bool is_uniform =
        step.op == Op::constant || (step.op != Op::field && parts_ == UniformParts::by_host);
    part.step.operands = {};
    for (int k = 0; k < operand_count(step.op); ++k) {
      const Value& operand = slots[step.operands.at(k)];
      is_uniform = is_uniform && operand.name.empty();
      part.step.operands.at(k) = operand.uniform;
      part.uses_time = part.uses_time || uniforms_[operand.uniform].uses_time;
    }
    if (is_uniform) {
      slots[step.result] = {"", static_cast<int>(uniforms_.size())};
      uniforms_.push_back(part);
      continue;
    }
    body += fmt::format("  const Real v{} = {};\n", variables, code_for(step, slots));
    slots[step.result] = {fmt::format("v{}", variables++)};
  }
  std::vector<bool> are_uniform;
  for (const int slot : tape.outputs) {
    body += fmt::format("  out[{}] = {};\n", are_uniform.size(), name_of(slots[slot]));
    are_uniform.push_back(slots[slot].name.empty());
  }
  tables_.insert(tables_.end(), tape.tables.begin(), tape.tables.end());
  functions_ += fmt::format(R"(
template <class At>
__device__ void {}(const Numbers& numbers, int stage,
{}const At& at, Real* out) {{
{}}}
)",
                            name, std::string(name.size() + 17, ' '), body);
  return are_uniform;
}

// C++ has no empty arrays.
std::string CudaFormulas::source(int stages) const {
  return fmt::format(R"(#include "sim/core/expr/functions.hpp"

using Real = {};

// The parts of the formulas that are the same in all cells.
struct Numbers {{
  const laplace::TableView* tables;
  Real fixed[{}];
  Real timed[{}][{}];
}};
{})",
                     real_bytes_ == sizeof(float) ? "float" : "double",
                     std::max<std::size_t>(fixed_.size(), 1), stages,
                     std::max<std::size_t>(timed_.size(), 1), functions_);
}

std::vector<double> CudaFormulas::evaluate_uniforms(double time) const {
  std::vector<double> values{time};
  for (const auto& [step, uses_time] : std::span(uniforms_).subspan(1)) {
    const auto [a, b, c] = step.operands;
    if (step.op == Op::constant || step.op == Op::choose) {
      values.push_back(step.op == Op::constant ? step.value : values[values[a] != 0 ? b : c]);
    } else if (step.op < Op::choose) {
      values.push_back(apply_any(step.op, values[a], values[b]));
    } else {
      const auto piece = tables_[static_cast<std::size_t>(step.value)]->at(values[a]);
      values.push_back(step.op == Op::table ? piece.value : piece.slope);
    }
  }
  return values;
}

std::vector<std::byte> CudaFormulas::numbers(std::span<const double> times,
                                             const TableView* tables) const {
  std::vector<std::byte> bytes;
  const auto append = [&]<class T>(const T& value) {
    std::ranges::copy(std::bit_cast<std::array<std::byte, sizeof(T)>>(value),
                      std::back_inserter(bytes));
  };
  const auto append_all = [&](const std::vector<int>& read, const std::vector<double>& values) {
    for (const int part : read.empty() ? std::vector{0} : read)
      real_bytes_ == sizeof(float) ? append(static_cast<float>(values[part]))
                                   : append(values[part]);
  };
  append(reinterpret_cast<std::uintptr_t>(tables));
  std::vector<double> values = evaluate_uniforms(times[0]);
  append_all(fixed_, values);
  for (const double time : times) {
    if (!timed_.empty() && time != values[0]) values = evaluate_uniforms(time);
    append_all(timed_, values);
  }
  bytes.resize(round_up(bytes.size(), sizeof(std::uintptr_t)));
  return bytes;
}

}  // namespace laplace
