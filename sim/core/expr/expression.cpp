#include "sim/core/expr/expression.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <numbers>
#include <vector>

#include <fmt/format.h>
#include <muParser.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/bytecode.hpp"
#include "sim/core/expr/interval.hpp"
#include "sim/core/text.hpp"

namespace laplace {
namespace {

void define_built_ins(mu::Parser& parser) {
  parser.DefineConst("pi", std::numbers::pi);
  parser.DefineConst("_pi", std::numbers::pi);  // muparser's own has 13 digits
  parser.DefineFun("floor", +[](double value) { return std::floor(value); });
  parser.DefineFun("ceil", +[](double value) { return std::ceil(value); });
  parser.DefineFun("erf", +[](double value) { return std::erf(value); });
  parser.DefineFun("erfc", +[](double value) { return std::erfc(value); });
  parser.DefineFun("mod", +[](double a, double b) { return a - b * std::floor(a / b); });
}

double hypotenuse(const double* sides, int count) {
  double sum = 0;
  for (int k = 0; k < count; ++k) sum += sides[k] * sides[k];
  return std::sqrt(sum);
}

// Scenes may have parameters of these names, which then win.
void define_optional_built_ins(mu::Parser& parser, const Parameters& parameters) {
  if (!parameters.contains("pow"))
    parser.DefineFun("pow", +[](double a, double b) { return apply(Op::power, a, b); });
  if (!parameters.contains("hypot")) parser.DefineFun("hypot", hypotenuse);
}

// muparser only parses these. Its bytecode tells functions apart by their addresses.
template <std::size_t... number>
constexpr auto make_stand_ins(std::index_sequence<number...> /*numbers*/) {
  return std::array{+[](double /*argument*/) { return double{number}; }...};
}

void define_heat_names(mu::Parser& parser, ParserInputs& inputs, const Parameters& parameters,
                       const Variables& variables) {
  if (variables.has_temperature && !parameters.contains("T"))
    parser.DefineVar("T", &inputs.temperature);
  if (variables.has_liquid && !parameters.contains("liquid"))
    parser.DefineVar("liquid", &inputs.liquid);
  if (variables.seed && !parameters.contains("rand"))
    parser.DefineFun("rand", +[] { return 0.5; }, false);
  for (std::size_t field = 0; field < variables.fields.size(); ++field)
    parser.DefineVar(variables.fields[field], &inputs.fields.at(field));
  if (variables.tables == nullptr) return;
  static constexpr std::array stand_ins = make_stand_ins(std::make_index_sequence<most_tables>());
  std::size_t count = 0;
  for (const auto& [name, table] : *variables.tables)
    parser.DefineFun(name, stand_ins.at(count++), false);
}

// muparser folds && and || of two constants as integers, to which 0.5 is false.
bool has_logic_on_fractions(const Term& term) {
  const auto is_fraction = [](const Term& operand) {
    const double value = evaluate(operand, {});
    return value != 0 && !(std::abs(value) >= 1 && std::abs(value) < 1e9);
  };
  const bool is_folded = (term.op == Op::both || term.op == Op::either) && term.is_plain() &&
                         !term.uses_space() && !term.uses_time();
  return (is_folded && std::ranges::any_of(term.operands, is_fraction)) ||
         std::ranges::any_of(term.operands, has_logic_on_fractions);
}

// muparser takes "x = 0.5" as an assignment, and "0 < x < 1" as a comparison of 1 with a boolean.
void refuse_misleading_operators(std::string_view text) {
  std::vector<bool> compared{false};  // one for each open bracket
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char symbol = text[at];
    if (symbol == '(') {
      compared.push_back(false);
    } else if (symbol == ')' && compared.size() > 1) {
      compared.pop_back();
    } else if (std::string_view("&|?:,").find(symbol) != std::string_view::npos) {
      compared.back() = false;
    } else if (std::string_view("<>=!").find(symbol) != std::string_view::npos) {
      const bool has_equals = text.substr(at + 1).starts_with('=');
      if (symbol == '=' && !has_equals) throw InputError("write == to compare; = would assign");
      if (compared.back()) throw InputError("comparisons do not chain: write 0 < x && x < 1");
      compared.back() = true;
      if (has_equals) ++at;
    }
  }
}

void refuse_unknown_variables(const mu::Parser& parser, const Parameters& parameters) {
  std::vector<std::string> known{"pi"};
  for (const auto& [name, address] : parser.GetVar()) known.push_back(name);
  for (const auto& [name, value] : parameters) known.push_back(name);
  for (const auto& [name, address] : parser.GetUsedVar()) {
    if (address == nullptr && parser.GetVar().empty())
      throw InputError(unknown_name_message("name", name, known));
    if (address == nullptr && name == "t") throw InputError("this cannot vary with t");
    if (address == nullptr && name == "T")
      throw InputError("this cannot depend on the temperature, and no parameter is called T");
    if (address == nullptr && name == "liquid")
      throw InputError("liquid is known only to a material or a source, where `melting` is set");
    if (address == nullptr && (name == "y" || name == "z"))
      throw InputError("the grid has no " + name + " axis");
    if (address == nullptr) throw InputError(unknown_name_message("name", name, known));
  }
}

}  // namespace

void check_parameter_name(const std::string& name, std::string_view kind) {
  const auto is_word_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0 ||
      !std::ranges::all_of(name, is_word_letter)) {
    throw InputError(fmt::format("{}'s name is a letter followed by letters, digits or _", kind));
  }
  mu::Parser parser;
  define_built_ins(parser);
  if (name == "x" || name == "y" || name == "z" || name == "t" ||
      parser.GetConst().contains(name) || parser.GetFunDef().contains(name)) {
    throw InputError(fmt::format("'{}' already has a meaning in expressions: rename it", name));
  }
}

std::vector<std::string> names_in_formula(std::string_view text) {
  std::string words(text);
  // With the point kept, the e3 of 1.e3 is no word.
  const auto parts_words = [](unsigned char c) {
    return std::isalnum(c) == 0 && c != '_' && c != '.';
  };
  std::ranges::replace_if(words, parts_words, ' ');
  std::vector<std::string> names;
  for (const std::string_view word : split(words, ' ')) {
    if (!word.empty() && std::isalpha(static_cast<unsigned char>(word[0])) != 0)
      names.emplace_back(word);
  }
  return names;
}

struct Expression::Parsed {
  mu::Parser parser;
  ParserInputs inputs;
  Term term;
  bool is_plain = true;
};

Expression::Expression(const Formula& formula, const Parameters& parameters, Variables variables) {
  if (const auto* number = std::get_if<double>(&formula)) {
    constant_ = *number;
    return;
  }
  const auto& text = std::get<std::string>(formula);
  const auto refusal = [&](std::string_view reason) {
    return InputError(fmt::format("cannot use \"{}\": {}", text, reason));
  };
  parsed_ = std::make_unique<Parsed>();
  mu::Parser& parser = parsed_->parser;
  try {
    refuse_misleading_operators(text);
    define_built_ins(parser);
    define_optional_built_ins(parser, parameters);
    define_heat_names(parser, parsed_->inputs, parameters, variables);
    for (const auto& [name, value] : parameters) parser.DefineConst(name, value);
    for (int axis = 0; axis < variables.dimensions; ++axis)
      parser.DefineVar(std::string(1, "xyz"[axis]), &parsed_->inputs.event.place.at(axis));
    if (variables.has_time) parser.DefineVar("t", &parsed_->inputs.event.time);
    parser.SetExpr(text);
    refuse_unknown_variables(parser, parameters);
    if (text.find_first_of("&|") != not_found) {
      parser.EnableOptimizer(false);
      parser.Eval();
      parser.EnableOptimizer(
          !has_logic_on_fractions(read_bytecode(parser, parsed_->inputs, variables)));
    }
    parser.Eval();
    if (parser.GetNumResults() != 1) throw InputError("write decimals with a point, not a comma");
    parsed_->term = read_bytecode(parser, parsed_->inputs, variables);
    parsed_->is_plain = parsed_->term.is_plain();
  } catch (const mu::ParserError& error) {
    throw refusal(error.GetMsg());
  } catch (const InputError& error) {
    throw refusal(error.what());
  }
}

Expression::Expression(Expression&&) noexcept = default;
Expression& Expression::operator=(Expression&&) noexcept = default;
Expression::~Expression() = default;

double Expression::evaluate(const Event& event) {
  if (!parsed_->is_plain) return laplace::evaluate(parsed_->term, event);
  parsed_->inputs.event = event;
  return parsed_->parser.Eval();
}

Term Expression::term() const {
  return parsed_ ? parsed_->term : Term{Op::constant, constant_};
}

}  // namespace laplace
