// The stack machine against muparser's own evaluation.
#include <bit>

#include <gtest/gtest.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/expression.hpp"
#include "sim/core/expr/row_evaluation.hpp"
#include "sim/core/random.hpp"

namespace laplace {
namespace {

double run(const Term& term, const Event& event) {
  std::vector<Instruction> code;
  const Range program = compile(term, code);
  return evaluate(code.data(), program, event);
}

std::string random_text(Random& random, int depth) {
  const auto pick = [&](const std::vector<std::string>& choices) {
    return choices[static_cast<std::size_t>(random.uniform() *
                                            static_cast<double>(choices.size()))];
  };
  if (depth == 0)
    return pick({"x", "y", "z", "t", "a", "pi", "0", "2", "0.3", "x^2", "t^3", "y^4", "(3*t + 1)"});
  std::string text = pick({"(# + #)",
                           "(# - #)",
                           "(# * #)",
                           "(# * #)",
                           "(# / #)",
                           "(-#)",
                           "(+#)",
                           "(abs(#) ^ #)",
                           "(# < # ? # : #)",
                           "(# >= # ? # : 0)",
                           "(# > # && # <= #)",
                           "(# == # || # != #)",
                           "min(#, #, #)",
                           "max(#, #)",
                           "avg(#, #, #)",
                           "sum(#)",
                           "atan2(#, #)",
                           "mod(#, #)",
                           "@(#)",
                           "@(#)",
                           "@(#)",
                           "@(#)"});
  for (std::size_t at = 0; (at = text.find_first_of("#@")) != std::string::npos;) {
    text.replace(at, 1,
                 text[at] == '#' ? random_text(random, depth - 1)
                                 : pick({"sin",   "cos",  "tan",   "asin",  "acos",  "atan", "sinh",
                                         "cosh",  "tanh", "asinh", "acosh", "atanh", "exp",  "log",
                                         "ln",    "log2", "log10", "sqrt",  "abs",   "sign", "rint",
                                         "floor", "ceil", "erf",   "erfc"}));
  }
  return text;
}

TEST(Program, AgreesWithTheParserOnRandomExpressionsAndTheirFactors) {
  Random random(3);
  int separated = 0;
  for (int round = 0; round < 1500; ++round) {
    const std::string text = random_text(random, 1 + round % 2);
    Expression expression(text, {{"a", 1.7}});
    const Event event{{random.uniform(), random.normal(), 1 + random.uniform()},
                      2 * random.uniform()};
    const double expected = expression(event);
    if (!std::isfinite(expected)) continue;
    const double tolerance = 1e-9 * (1 + std::abs(expected));
    ASSERT_NEAR(run(expression.term(), event), expected, tolerance) << text;
    const auto factors = separate(expression.term());
    if (!factors) continue;
    ASSERT_FALSE(factors->of_space.uses_time() || factors->of_time.uses_space()) << text;
    ASSERT_NEAR(run(factors->of_space, event) * run(factors->of_time, event), expected, tolerance)
        << text;
    separated += factors->of_space.uses_space() && factors->of_time.uses_time() ? 1 : 0;
  }
  EXPECT_GT(separated, 20);
}

TEST(Program, ARowHasTheBitsOfItsPoints) {
  Random random(4);
  std::vector<double> x(261);
  for (double& each : x) each = random.normal();
  std::vector<double> found(x.size());
  for (int round = 0; round < 400; ++round) {
    const std::string text = random_text(random, 1 + round % 3);
    const Term term = Expression(text, {{"a", 1.7}}).term();
    Event event{{0, random.normal(), random.uniform()}, random.uniform()};
    evaluate_along_x(term, x, event, found.data());
    for (std::size_t k = 0; k < x.size(); k += 13) {
      event.place[0] = x[k];
      const double expected = run(term, event);
      ASSERT_TRUE(std::isnan(expected) ? std::isnan(found[k])
                                       : std::bit_cast<std::uint64_t>(found[k]) ==
                                             std::bit_cast<std::uint64_t>(expected))
          << text;
    }
  }
}

TEST(Program, FindsProductsHoweverTheyAreWritten) {
  const auto separates = [](const std::string& text) {
    return separate(Expression(text, {}).term()).has_value();
  };
  for (const char* text : {"2*sin(x)*exp(-t)*cos(y)", "-x/(1+t)", "x < 1 ? 5*sin(t) : 0",
                           "t > 2 ? 0 : y", "(x < 1)*t"}) {
    EXPECT_TRUE(separates(text)) << text;
  }
  for (const char* text : {"sin(x - t)", "x + t", "x < t ? 1 : 0"})
    EXPECT_FALSE(separates(text)) << text;
}

TEST(Program, ALongTableFitsAndDeepNestingIsRefused) {
  std::string table;
  std::string nested;
  for (int k = 1; k <= 60; ++k) {
    table += "t < " + std::to_string(k) + " ? " + std::to_string(k) + " : ";
    nested += "sin(t) + (";
  }
  EXPECT_EQ(run(Expression(table + "0", {}).term(), {{}, 41.5}), 42);
  EXPECT_THROW(run(Expression(nested + "t" + std::string(60, ')'), {}).term(), {}), InputError);
}

}  // namespace
}  // namespace laplace
