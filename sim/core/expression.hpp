// Users' formulas in x and y.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <variant>

namespace laplace {

using Parameters = std::map<std::string, double>;

// A scene value that is a number, or the text of an expression.
using Formula = std::variant<double, std::string>;

// Throws InputError if expressions could not use `name` for a parameter.
void check_parameter_name(const std::string& name);

// One thread at a time may evaluate it.
class Expression {
 public:
  // Throws InputError for text that is malformed, or that would not mean what it seems to.
  Expression(const Formula& formula, const Parameters& parameters);
  Expression(Expression&&) noexcept;
  Expression& operator=(Expression&&) noexcept;
  ~Expression();

  double operator()(double x, double y) { return parsed_ ? evaluate(x, y) : constant_; }

 private:
  struct Parsed;
  double evaluate(double x, double y);

  std::unique_ptr<Parsed> parsed_;
  double constant_ = 0;
};

}  // namespace laplace
