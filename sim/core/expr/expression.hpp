// Users' formulas in x, y, z and t.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>

#include "sim/core/expr/program.hpp"
#include "sim/core/expr/table.hpp"

namespace laplace {

using Parameters = std::map<std::string, double>;

// A scene value that is a number, or the text of an expression.
using Formula = std::variant<double, std::string>;

// Which of them a formula may use.
struct Variables {
  int dimensions = 3;
  bool has_time = true;
  // A parameter of the same name hides any of these.
  bool has_temperature = false;
  bool has_liquid = false;
  std::optional<int> seed{};  // of rand()
  const Tables* tables = nullptr;
  std::vector<std::string> fields{};  // their names
  std::optional<int> own_field{};     // which becomes Op::temperature
};

// Throws InputError if expressions could not use `name` for a parameter, or the like.
void check_parameter_name(const std::string& name, std::string_view kind = "a parameter");

// The words in it that could be names of parameters.
std::vector<std::string> names_in_formula(std::string_view text);

// One thread at a time may evaluate it.
class Expression {
 public:
  // Throws InputError for text that is malformed, or that would not mean what it seems to.
  Expression(const Formula& formula, const Parameters& parameters, Variables variables = {});
  Expression(Expression&&) noexcept;
  Expression& operator=(Expression&&) noexcept;
  ~Expression();

  // NaN if it needs the temperature.
  double operator()(const Event& event) { return parsed_ ? evaluate(event) : constant_; }
  // For a device to evaluate.
  Term term() const;

 private:
  struct Parsed;
  double evaluate(const Event& event);

  std::unique_ptr<Parsed> parsed_;
  double constant_ = 0;
};

}  // namespace laplace
