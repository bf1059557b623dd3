#include "sim/heat/reaction/reaction_problem.hpp"

#include <utility>

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/graph.hpp"
#include "sim/heat/problem/walls.hpp"

namespace laplace::heat {
namespace {

using Unknown = ReactionProblem::Unknown;

// Nothing melts here.
Term with_temperature_as(const Term& stand_in, Term term) {
  if (term.op == Op::temperature) return stand_in;
  if (term.op == Op::liquid) return {};
  for (Term& operand : term.operands) operand = with_temperature_as(stand_in, std::move(operand));
  return term;
}

LinearFace make_face(const WallLaw& law, double spacing, double value, double coefficient,
                     double flux, double conductivity_at_wall) {
  if (law.kind == WallKind::flux) return {value, 0, 0, false};
  if (law.kind == WallKind::convection)
    return {coefficient < 0 ? NAN : flux + coefficient * value, coefficient,
            coefficient * spacing / 2, false};
  const double conductance = law.coupling(0.5, spacing, 0);
  return {conductance * value, conductance, conductivity_at_wall, true};
}

void add_wall(Unknown& unknown, const Settings& own, int number, bool conducts_variably) {
  const Wall& wall = own.walls.at(number);
  if (wall.kind == WallKind::periodic ||
      (wall.kind == WallKind::flux && wall.value == Formula(0.0)))
    return;
  const Grid grid = own.grid();
  const WallLaw law = own.law(number);
  Expression value = own.expression(wall.value);
  Expression coefficient = own.expression(wall.coefficient);
  Expression flux = own.expression(wall.flux.value_or(0.0));
  for (std::int64_t k = 0; k < grid.faces(number / 2); ++k) {
    const Event at = law.event(grid, number, grid.cell_at(number, k), 0);
    const double outside = value(at);
    const double conductivity = unknown.conductivity.at({}, 0, outside).value;
    LinearFace face = make_face(law, grid.spacing[number / 2], outside, coefficient(at), flux(at),
                                std::max(conductivity, 0.0));
    if (face.is_held && conductivity < 0) {
      throw InputError(
          fmt::format("{} is {:.6g} at {}, where {} holds {:.6g}: it must be 0 or more",
                      unknown.conductivity_key, conductivity, describe_place(at, grid.dimensions),
                      own.wall_key(number), outside));
    }
    if (!conducts_variably) {
      const double share = face.share(conductivity);
      face = {share * face.input, share * face.conductance, 0, false};
    }
    if (!std::isfinite(face.inflow(1) + face.outer)) {
      throw InputError(fmt::format(
          "{} gives no finite flow at {}: its values must be finite, and convection 0 or more",
          own.wall_key(number), describe_place(at, grid.dimensions)));
    }
    unknown.walls.at(number).push_back(face);
    if (face.is_held)
      unknown.conductivity_at_walls = std::max(unknown.conductivity_at_walls, conductivity);
  }
}

// The order of a wall's faces is the same at any conductivity.
LinearFace find_stiffest(const std::vector<LinearFace>& faces, const Ranks& ranks) {
  const auto stiffness = [](const LinearFace& face) { return face.conductance * face.share(1); };
  const LinearFace own = faces.empty() ? LinearFace{} : std::ranges::max(faces, {}, stiffness);
  return std::ranges::max(ranks.gather(own), {}, stiffness);
}

using Node = FormulaGraph::Node;

// `own` is the node of the field that is split off, or -1. A new core is added to `outputs`.
ReactionProblem::Expansion expand(FormulaGraph& graph, Node formula, Node own,
                                  std::vector<Node>& outputs) {
  FormulaGraph::LinearForm form = graph.as_linear_form(formula);
  const double own_factor = form.factors[own];
  form.factors.erase(own);
  const double scale = form.factors.size() == 1 ? form.factors.begin()->second : 1;
  Node core = graph.constant(0);
  for (const auto& [node, factor] : form.factors) {
    const Node part =
        graph.make(Op::multiply, graph.constant(form.factors.size() == 1 ? 1 : factor), node);
    core = factor == -1 && form.factors.size() > 1 ? graph.make(Op::subtract, core, node)
                                                   : graph.make(Op::add, core, part);
  }
  const auto number = static_cast<int>(std::ranges::find(outputs, core) - outputs.begin());
  if (number == std::ssize(outputs)) outputs.push_back(core);
  return {number, scale, own_factor, form.offset};
}

}  // namespace

SweepResult SweepResult::operator+(const SweepResult& other) const {
  SweepResult both{.slopes = slopes + other.slopes, .is_finite = is_finite && other.is_finite};
  for (const auto member :
       {&SweepResult::conductivities, &SweepResult::before, &SweepResult::after})
    std::ranges::transform(this->*member, other.*member, (both.*member).begin(), std::plus());
  return both;
}

ReactionProblem::ReactionProblem(const Slab& slab)
    : grid(slab.grid()),
      fields(slab.settings().field_count()),
      order(slab.settings().explicit_order()),
      capacity(slab.settings().materials()[0].capacity),
      x(slab.settings().axes[0].centres()),
      whole_cells_(slab.settings().cells()) {
  const Settings& settings = slab.settings();
  FormulaGraph graph(FormulaGraph::Rewriting::divisors);
  std::vector<Node> reactions;
  std::vector<Node> outputs;
  for (int field = 0; field < fields; ++field) {
    const Settings own = settings.of_field(field);
    const auto read = [&](const Formula& formula, const Term& stand_in) {
      return with_temperature_as(stand_in, own.expression(formula).term());
    };
    const bool is_heat = settings.fields.empty();
    Unknown& unknown =
        unknowns.emplace_back(BatchFormula(read(own.first_conductivity(), {Op::temperature})),
                              BatchFormula(read(own.source, {Op::temperature})),
                              own.key_prefix() + (is_heat ? "conductivity" : "diffusivity"),
                              own.key_prefix() + (is_heat ? "source" : "reaction"));
    const double constant =
        unknown.conductivity.uses_temperature() ? 0 : unknown.conductivity.at({}, 0, 0).value;
    if (!std::isfinite(constant) || constant < 0) {
      throw InputError(fmt::format("{} is {:.6g}: it must be finite, and 0 or more",
                                   unknown.conductivity_key, constant));
    }
    const Term itself{Op::field, 1.0 * field};
    const Term reaction = read(own.source, itself);
    unknown.reacts = !reaction.is_zero();
    conducts_variably = conducts_variably || unknown.conductivity.uses_temperature();
    may_have_pole = may_have_pole || divides_by_state(reaction);
    reactions.push_back(graph.add(reaction, 3));
    outputs.push_back(graph.add(read(own.first_conductivity(), itself), 3));
  }
  conductivities = graph.record(std::exchange(outputs, {}));
  for (int field = 0; field < fields; ++field) {
    Unknown& unknown = unknowns[field];
    for (int wall = 0; wall < 2 * grid.dimensions; ++wall) {
      add_wall(unknown, settings.of_field(field), wall, conducts_variably);
      unknown.stiffest_faces.at(wall) = find_stiffest(unknown.walls.at(wall), slab.ranks());
    }
    unknown.conductivity_at_walls = slab.ranks().max(unknown.conductivity_at_walls);
    for (int by = 0; by < fields; ++by)
      slopes.push_back(
          {field, by, expand(graph, graph.derivative_by_field(reactions[field], by), -1, outputs)});
  }
  slope_cores = static_cast<int>(outputs.size());
  for (int field = 0; field < fields; ++field)
    unknowns[field].reaction =
        expand(graph, reactions[field], graph.add({Op::field, 1.0 * field}, 3), outputs);
  tape = graph.record(outputs);
}

template <class Real>
StageFactors<Real> ReactionProblem::factors(int field, double dt) const {
  const Unknown& unknown = unknowns[field];
  const double rate = dt / capacity;
  const auto [core, scale, own, offset] = unknown.reaction;
  StageFactors<Real> all{Real(rate * offset), Real(rate * own), Real(rate * scale), {}};
  const double conductivity = conducts_variably ? 0.5 : unknown.conductivity.at({}, 0, 0).value;
  for (int axis = 0; axis < grid.dimensions; ++axis)
    all.shares[axis] = Real(rate * conductivity / (grid.spacing[axis] * grid.spacing[axis]));
  return all;
}

template StageFactors<float> ReactionProblem::factors(int, double) const;
template StageFactors<double> ReactionProblem::factors(int, double) const;

SweepResult ReactionProblem::result_from(std::span<const Bounds> watched, bool is_finite) const {
  SweepResult result{.is_finite = is_finite};
  for (const auto& [field, by, value] : slopes) {
    for (const double end : {watched[value.core].low, watched[value.core].high}) {
      if (const double slope = (value.scale * end + value.offset) / capacity; std::isfinite(slope))
        result.slopes.at(field, by).include(slope);
    }
  }
  const Bounds* next = watched.data() + slope_cores;
  const auto take = [&](FieldBounds& into) {
    std::copy_n(std::exchange(next, next + fields), fields, into.begin());
  };
  if (conducts_variably) take(result.conductivities);
  if (may_have_pole) take(result.before), take(result.after);
  return result;
}

// Along each axis it takes what the most closely bound cell could exchange.
double ReactionProblem::safe_rate(const SweepResult& result) const {
  std::array<double, most_fields> rates{};
  for (int field = 0; field < fields; ++field) {
    const Unknown& unknown = unknowns[field];
    const Bounds range = result.conductivities.at(field);
    if (!result.is_finite || range.low < 0) return INFINITY;
    const double conductivity =
        conducts_variably ? range.high : unknown.conductivity.at({}, 0, 0).value;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      double at_wall = 0;
      for (const int wall : {2 * axis, 2 * axis + 1}) {
        const LinearFace& face = unknown.stiffest_faces.at(wall);
        at_wall = std::max(at_wall, face.conductance * face.share(conductivity));
      }
      const double inner = conductivity / grid.spacing[axis];
      rates.at(field) += wall_scale(
          axis, whole_cells_[axis] == 1 ? 2 * at_wall : inner + std::max(inner, at_wall));
    }
  }
  return result.slopes.safe_rate(std::span(rates).first(fields));
}

}  // namespace laplace::heat
