#include "sim/heat/reaction/reaction_problem.hpp"

#include <fmt/format.h>

#include "sim/core/error.hpp"
#include "sim/core/expr/graph.hpp"
#include "sim/heat/problem/walls.hpp"

namespace laplace::heat {
namespace {

std::vector<LinearFace> faces_of(const Settings& own, int number, double diffusivity) {
  const Wall& wall = own.walls.at(number);
  if (wall.kind == WallKind::periodic ||
      (wall.kind == WallKind::flux && wall.value == Formula(0.0)))
    return {};
  const Grid grid = own.grid();
  const WallLaw law = own.law(number);
  const double spacing = grid.spacing[number / 2];
  Expression value = own.expression(wall.value);
  Expression coefficient = own.expression(wall.coefficient);
  Expression flux = own.expression(wall.flux.value_or(0.0));
  std::vector<LinearFace> faces(grid.faces(number / 2));
  for (std::int64_t face = 0; face < std::ssize(faces); ++face) {
    const Event at = law.event(grid, number, grid.cell_at(number, face), 0);
    const double outer = coefficient(at);
    const double conductance = law.coupling(diffusivity, spacing, outer);
    // Convection takes its share of a flux away again.
    const double share = outer == 0 ? 1 : conductance / outer;
    faces[face] = {
        wall.kind == WallKind::flux ? value(at) : conductance * value(at) + share * flux(at),
        conductance};
    if (std::isfinite(faces[face].inflow(1))) continue;
    throw InputError(fmt::format(
        "{} gives no finite flow at {}: its values must be finite, and convection 0 or more",
        own.wall_key(number), describe_place(at, grid.dimensions)));
  }
  return faces;
}

// What the most closely bound cell exchanges along one axis.
double exchange_rate(const std::array<std::vector<LinearFace>, most_walls>& walls,
                     const Settings& own, int axis, double diffusivity) {
  const double spacing = own.axes[axis].spacing();
  double at_wall = 0;
  for (const int wall : {2 * axis, 2 * axis + 1}) {
    for (const LinearFace& face : walls.at(wall))
      at_wall = std::max(at_wall, face.conductance / spacing);
  }
  const double inner = diffusivity / (spacing * spacing);
  return own.axes[axis].cells == 1 ? 2 * at_wall : inner + std::max(inner, at_wall);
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

ReactionProblem::ReactionProblem(const Slab& slab)
    : grid(slab.grid()),
      fields(slab.settings().field_count()),
      order(slab.settings().explicit_order()),
      x(slab.settings().axes[0].centres()),
      walls(fields) {
  const Settings& settings = slab.settings();
  FormulaGraph graph;
  std::vector<Node> formulas;
  for (int field = 0; field < fields; ++field) {
    const Settings own = settings.of_field(field);
    const double diffusivity = own.expression(settings.fields[field].diffusivity)({});
    if (!std::isfinite(diffusivity) || diffusivity < 0) {
      throw InputError(fmt::format("{}diffusivity is {:.6g}: it must be finite, and 0 or more",
                                   own.key_prefix(), diffusivity));
    }
    diffusivities.push_back(diffusivity);
    for (int wall = 0; wall < 2 * grid.dimensions; ++wall)
      walls[field].at(wall) = faces_of(own, wall, diffusivity);
    double rate = 0;
    for (int axis = 0; axis < grid.dimensions; ++axis)
      rate += slab.ranks().max(exchange_rate(walls[field], own, axis, diffusivity));
    diffusion_rates.push_back(rate);
    const Term reaction = settings.expression(settings.fields[field].reaction).term();
    may_have_pole = may_have_pole || divides_by_state(reaction);
    formulas.push_back(graph.add(reaction, 3));
  }
  std::vector<Node> outputs;
  for (int field = 0; field < fields; ++field) {
    for (int by = 0; by < fields; ++by)
      slopes.push_back(
          {field, by, expand(graph, graph.derivative_by_field(formulas[field], by), -1, outputs)});
  }
  slope_cores = static_cast<int>(outputs.size());
  for (int field = 0; field < fields; ++field)
    reactions.push_back(
        expand(graph, formulas[field], graph.add({Op::field, 1.0 * field}, 3), outputs));
  tape = graph.record(outputs);
}

JacobianBounds ReactionProblem::bound_slopes(std::span<const Bounds> of_cores) const {
  JacobianBounds all;
  for (const auto& [field, by, value] : slopes) {
    for (const double end : {of_cores[value.core].low, of_cores[value.core].high}) {
      if (const double slope = value.scale * end + value.offset; std::isfinite(slope))
        all.at(field, by).include(slope);
    }
  }
  return all;
}

}  // namespace laplace::heat
