#include "sim/gravity/fields/external_fields.hpp"

#include "sim/core/error.hpp"
#include "sim/core/expr/graph.hpp"

namespace laplace::gravity {
namespace {

// MWPotential2014 (Bovy 2015), from solar masses and kiloparsecs.
std::vector<AnalyticField> milky_way(const UnitSystem& units, double g) {
  using Form = AnalyticField::Form;
  if (!units.is_physical())
    throw InputError(
        "the field milky-way needs physical units, such as kpc-kms-msun or pc-myr-msun");
  const double sun = g * si::solar_mass / units.mass;
  const double kpc = 1000 * si::parsec / units.length;
  return {{Form::bulge, 4.5013653751e9 * sun, 1.9 * kpc, 0},
          {Form::disc, 6.8193902783e10 * sun, 3 * kpc, 0.28 * kpc},
          {Form::nfw, 4.3683324850e11 * sun, 16 * kpc, 0}};
}

std::vector<AnalyticField> analytic_parts(const FieldSettings& field, const UnitSystem& units,
                                          double g) {
  using Form = AnalyticField::Form;
  const double gm = g * field.mass;
  switch (field.kind) {
    case FieldKind::point:
    case FieldKind::plummer:
      return {{Form::disc, gm, 0, field.a}};
    case FieldKind::hernquist:
      return {{Form::hernquist, gm, field.a, 0}};
    case FieldKind::nfw:
      return {{Form::nfw, gm, field.a, 0}};
    case FieldKind::miyamoto_nagai:
      return {{Form::disc, gm, field.a, field.b}};
    case FieldKind::logarithmic:
      return {{Form::logarithmic, field.v0 * field.v0, field.core, field.q}};
    default:
      return milky_way(units, g);
  }
}

}  // namespace

ExternalFields::ExternalFields(std::span<const FieldSettings> fields, const Parameters& parameters,
                               const UnitSystem& units, double g, int direction) {
  for (const FieldSettings& field : fields) {
    if (field.potential.empty()) {
      std::ranges::copy(analytic_parts(field, units, g), std::back_inserter(analytic));
    } else {
      add_formula(Expression(field.potential, parameters).term(), direction);
    }
  }
}

void ExternalFields::add_formula(const Term& potential, int direction) {
  using Node = FormulaGraph::Node;
  varies_in_time_ = varies_in_time_ || potential.uses_time();
  FormulaGraph graph;
  const Node zero = graph.constant(0);
  const Node one = graph.constant(1);
  const Node value = graph.add(potential, graph.make(Op::multiply, 3, graph.constant(direction)));
  std::array<std::array<Node, 3>, 3> quantities{{{value, zero, zero}}};
  for (int axis = 0; axis < 3; ++axis) {
    FormulaGraph::Rates along{zero, zero, zero, zero, zero};
    along.at(axis) = one;
    const Node pull = graph.make(Op::negate, graph.derivative(value, along));
    quantities[1].at(axis) = pull;
    quantities[2].at(axis) = graph.derivative(pull, {4, 5, 6, one});
  }
  for (const auto& outputs : quantities) {
    const Tape tape = graph.record(outputs);
    const auto first = static_cast<int>(steps.size());
    steps.insert(steps.end(), tape.steps.begin(), tape.steps.end());
    formulas.push_back({{first, static_cast<int>(steps.size())},
                        {tape.outputs[0], tape.outputs[1], tape.outputs[2]}});
  }
}

template <FieldQuantity quantity>
Vec3 ExternalFields::evaluate(Vec3 at, Vec3 velocity, double time) const {
  Vec3 result;
  sum().evaluate<quantity, 1>(1, &at, &velocity, time, &result);
  return result;
}

double ExternalFields::potential(Vec3 at, double time) const {
  return evaluate<FieldQuantity::potential>(at, {}, time).x;
}

Vec3 ExternalFields::acceleration(Vec3 at, double time) const {
  return evaluate<FieldQuantity::acceleration>(at, {}, time);
}

Vec3 ExternalFields::jerk(Vec3 at, Vec3 velocity, double time) const {
  return evaluate<FieldQuantity::jerk>(at, velocity, time);
}

double ExternalFields::tide(Vec3 at, double time) const {
  const Vec3 at_rest = jerk(at, {}, time);
  double largest = 0;
  for (const Vec3 along : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}})
    largest = std::max(largest, length(jerk(at, along, time) - at_rest));
  return largest;
}

}  // namespace laplace::gravity
