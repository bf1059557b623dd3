#pragma once

#include "sim/core/expr/expression.hpp"

namespace mu {
class Parser;
}

namespace laplace {

// What a parser's variables point to.
struct ParserInputs {
  Event event;
  double temperature = 0;
  double liquid = 0;
  std::array<double, most_fields> fields{};
};

// The bytecode that the parser has made of its expression, as a tree. Throws InputError for a
// function that a Term does not have.
Term read_bytecode(const mu::Parser& parser, const ParserInputs& inputs,
                   const Variables& variables);

}  // namespace laplace
