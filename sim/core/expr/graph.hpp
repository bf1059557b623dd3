// Formulas as a graph with no part twice, in which they can be differentiated.
#pragma once

#include <map>
#include <span>

#include "sim/core/expr/tape.hpp"

namespace laplace {

class FormulaGraph {
 public:
  // The first nodes are the inputs of a tape, in their order.
  using Node = int;
  // Of x, y, z, t and the temperature, which is the input after t.
  using Rates = std::array<Node, 5>;
  static constexpr Node temperature = 4;

  // How far it may change a formula's rounding, to make it quicker. Each adds to the one before.
  enum class Rewriting {
    none,
    powers,    // as products, and what has only constants as one
    divisors,  // a constant one as a factor
  };

  explicit FormulaGraph(Rewriting rewriting = Rewriting::powers);

  Node constant(double value);
  // `time` stands for the term's t.
  Node add(const Term& term, Node time);
  Node make(Op op, Node a, Node b = 0, Node c = 0);
  Node derivative(Node of, const Rates& rates);
  Node derivative_by_field(Node of, int field);

  // offset + Σ factor · node
  struct LinearForm {
    std::map<Node, double> factors;
    double offset = 0;
    bool uses_field = false;
  };
  // The same to rounding, with the constants pulled out, so that like formulas share their nodes. A
  // part with no field in it stays whole.
  LinearForm as_linear_form(Node node);

  // Throws InputError if it needs more slots than there are.
  Tape record(std::span<const Node> outputs) const;

 private:
  struct Operation {
    Op op;
    std::array<Node, 3> operands;
    double value;

    auto operator<=>(const Operation&) const = default;
  };

  Node intern(const Operation& operation);
  bool is_constant(Node node, double value) const;
  std::optional<Node> simplify(Op op, Node a, Node b);
  Node power(Node base, double exponent);
  LinearForm pull_constants(Node node, const std::map<Node, LinearForm>& known);
  Node outer_derivative(Node node);
  Node chain_rule(Node node, const std::vector<Node>& slopes);
  std::span<const Node> operands_of(Node node) const;
  std::vector<Node> steps_towards(std::span<const Node> outputs) const;

  Rewriting rewriting_;
  std::vector<Operation> nodes_;  // each after its operands
  std::map<Operation, Node> index_;
  std::vector<std::shared_ptr<const Table>> tables_;
};

}  // namespace laplace
