#include "sim/core/expr/bytecode.hpp"

#include <map>
#include <string>

#include <muParser.h>

#include "sim/core/error.hpp"

namespace laplace {
namespace {

// clang-format off
const std::map<mu::ECmdCode, Op> operators{
    {mu::cmADD, Op::add}, {mu::cmSUB, Op::subtract}, {mu::cmMUL, Op::multiply},
    {mu::cmDIV, Op::divide}, {mu::cmPOW, Op::power}, {mu::cmLAND, Op::both}, {mu::cmLOR, Op::either},
    {mu::cmLT, Op::less}, {mu::cmLE, Op::less_equal}, {mu::cmGT, Op::greater},
    {mu::cmGE, Op::greater_equal}, {mu::cmEQ, Op::equal}, {mu::cmNEQ, Op::not_equal}};

const std::map<std::string, Op> functions{
    {"abs", Op::abs}, {"sign", Op::sign}, {"rint", Op::rint}, {"floor", Op::floor},
    {"ceil", Op::ceil}, {"sqrt", Op::sqrt}, {"exp", Op::exp}, {"log", Op::log}, {"ln", Op::log},
    {"log2", Op::log2}, {"log10", Op::log10}, {"erf", Op::erf}, {"erfc", Op::erfc},
    {"sin", Op::sin}, {"cos", Op::cos}, {"tan", Op::tan}, {"asin", Op::asin}, {"acos", Op::acos},
    {"atan", Op::atan}, {"sinh", Op::sinh}, {"cosh", Op::cosh}, {"tanh", Op::tanh},
    {"asinh", Op::asinh}, {"acosh", Op::acosh}, {"atanh", Op::atanh}, {"atan2", Op::atan2},
    {"mod", Op::mod}, {"min", Op::min}, {"max", Op::max}, {"sum", Op::add}, {"avg", Op::add},
    {"pow", Op::power}, {"hypot", Op::add}};
// clang-format on

Term constant(double value) {
  return {Op::constant, value};
}

Term combine(Op op, Term a, Term b) {
  Term both{op};
  both.operands.push_back(std::move(a));
  both.operands.push_back(std::move(b));
  return both;
}

// The bytecode is in postfix order, so this is a stack machine whose values are trees.
class Reader {
 public:
  Reader(const mu::Parser& parser, const ParserInputs& inputs, const Variables& variables)
      : parser_(parser), inputs_(inputs), variables_(variables) {}

  void read(const mu::SToken& token) {
    if (const auto found = operators.find(token.Cmd); found != operators.end()) {
      gather(found->second, 2);
    } else if (token.Cmd == mu::cmVAL) {
      stack_.push_back(constant(token.Val.data2));
    } else if (token.Cmd == mu::cmVAR ||
               (token.Cmd >= mu::cmVARPOW2 && token.Cmd <= mu::cmVARMUL)) {
      stack_.push_back(variable(token));
    } else if (token.Cmd == mu::cmFUNC) {
      call(token);
    } else if (token.Cmd == mu::cmENDIF) {
      gather(Op::choose, 3);
    } else if (token.Cmd != mu::cmIF && token.Cmd != mu::cmELSE) {
      throw InputError("it has an operator that cannot run on a device");
    }
  }

  Term result() { return std::move(stack_.back()); }

 private:
  void gather(Op op, int count) {
    Term term{
        op,
        0,
        {std::make_move_iterator(stack_.end() - count), std::make_move_iterator(stack_.end())}};
    stack_.resize(stack_.size() - count);
    stack_.push_back(std::move(term));
  }

  Term variable_at(const double* address) const {
    for (int field = 0; field < most_fields; ++field) {
      if (address != &inputs_.fields.at(field)) continue;
      return field == variables_.own_field ? Term{Op::temperature} : Term{Op::field, 1.0 * field};
    }
    if (address == &inputs_.temperature) return {Op::temperature};
    if (address == &inputs_.liquid) return {Op::liquid};
    if (address == &inputs_.event.time) return {Op::t};
    return {static_cast<Op>(static_cast<int>(Op::x) + (address - inputs_.event.place.data()))};
  }

  // muparser folds small powers and a * v + b into the variable's own token.
  Term variable(const mu::SToken& token) const {
    const Term plain = variable_at(token.Val.ptr);
    if (token.Cmd == mu::cmVARMUL) {
      return combine(Op::add, combine(Op::multiply, plain, constant(token.Val.data)),
                     constant(token.Val.data2));
    }
    Term power = plain;
    for (int code = mu::cmVARPOW2; code <= token.Cmd; ++code)
      power = combine(Op::multiply, power, plain);
    return power;
  }

  std::string name_of(const mu::SToken& token) const {
    for (const auto& [name, function] : parser_.GetFunDef()) {
      if (function.GetAddr() == reinterpret_cast<void*>(token.Fun.cb._pRawFun)) return name;
    }
    return {};
  }

  void call(const mu::SToken& token) {
    const std::string name = name_of(token);
    // The signs before a value are functions with no name.
    if (name.empty() && token.Fun.argc == 1) {
      if (token.Fun.cb.call_fun<1>(1.0) < 0) gather(Op::negate, 1);
      return;
    }
    if (variables_.tables != nullptr && variables_.tables->contains(name)) {
      gather(Op::table, 1);
      stack_.back().table = variables_.tables->at(name);
      return;
    }
    // Each call in a formula has numbers of its own.
    if (name == "rand")
      return stack_.push_back(
          {Op::random, variables_.seed.value_or(0) + 0x1p-16 * random_calls_++});
    const auto found = functions.find(name);
    if (found == functions.end()) throw InputError("'" + name + "' cannot run on a device");
    if (token.Fun.argc > 0) return gather(found->second, token.Fun.argc);

    // A negative count marks a function of any number of values.
    const int count = -token.Fun.argc;
    const auto first = stack_.end() - count;
    if (name == "hypot") {
      for (auto side = first; side != stack_.end(); ++side)
        *side = combine(Op::power, std::move(*side), constant(2));
    }
    Term all = std::move(*first);
    for (auto next = first + 1; next != stack_.end(); ++next)
      all = combine(found->second, std::move(all), std::move(*next));
    stack_.erase(first, stack_.end());
    stack_.push_back(name == "avg" ? combine(Op::divide, std::move(all), constant(count))
                                   : std::move(all));
    if (name == "hypot") gather(Op::sqrt, 1);
  }

  const mu::Parser& parser_;
  const ParserInputs& inputs_;
  const Variables& variables_;
  int random_calls_ = 0;
  std::vector<Term> stack_;
};

}  // namespace

Term read_bytecode(const mu::Parser& parser, const ParserInputs& inputs,
                   const Variables& variables) {
  Reader reader(parser, inputs, variables);
  for (const mu::SToken* token = parser.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) {
    reader.read(*token);
  }
  return reader.result();
}

}  // namespace laplace
