#include "sim/heat/reaction/reaction_readings.hpp"

#include <fmt/format.h>

#include "sim/heat/problem/walls.hpp"

namespace laplace::heat {

template <class Real>
ReactionReadings<Real>::ReactionReadings(const ReactionProblem& problem, const Slab& slab,
                                         const AnyBackend& backend)
    : problem_(problem), slab_(slab), backend_(backend) {
  for (const ReactionProblem::Unknown& given : problem.unknowns) {
    unknowns_.push_back({{backend, given.conductivity}, {backend, given.source}});
    for (int wall = 0; wall < most_walls; ++wall)
      unknowns_.back().walls.at(wall) = {backend, given.walls.at(wall)};
  }
}

template <class Real>
FieldReader<Real> ReactionReadings<Real>::reader(const Values& values, int field,
                                                 double time) const {
  const Unknown& own = unknowns_[field];
  return {
      problem_.grid,          values.data(), problem_.fields, field, own.conductivity.on_device(),
      own.source.on_device(), time};
}

template <class Real>
FindInflow<Real> ReactionReadings<Real>::inflows(const Values& values, int field, int wall) const {
  return {reader(values, field, 0), slab_.own_part(), wall, unknowns_[field].walls.at(wall).data()};
}

template <class Real>
double ReactionReadings<Real>::inflow(const Values& values, int field, int wall,
                                      const Cell& cell) const {
  const auto face = static_cast<int>(problem_.grid.face_of(wall / 2, cell));
  return backend_.sum({face, face + 1}, inflows(values, field, wall)).net.value();
}

template <class Real>
Powers ReactionReadings<Real>::powers(const Values& values, int field, double time) const {
  Powers powers;
  if (slab_.settings().fields.empty() && problem_.unknowns[field].reacts) {
    const Flow sum = slab_.total(
        backend_.sum(slab_.own_cells(), FindSourcePower<Real>{reader(values, field, time)}));
    powers = {.source = sum.net.value(), .gross = sum.gross};
  }
  for (int wall = 0; wall < 2 * problem_.grid.dimensions; ++wall) {
    const double area = problem_.grid.volume() / problem_.grid.spacing[wall / 2];
    const Flow sum =
        slab_.total(backend_.sum(slab_.own_part().faces(wall), inflows(values, field, wall)));
    powers.walls.at(wall) = sum.net.value() * area;
    powers.gross += sum.gross * area;
  }
  return powers;
}

template <class Real>
std::string ReactionReadings<Real>::describe(const Values& values, int i) const {
  const Grid& grid = problem_.grid;
  std::string text = describe_place(
      {grid.centre(grid.cell_in_row(i % grid.cells[0], i / grid.cells[0]))}, grid.dimensions);
  const std::vector<std::string> names = slab_.settings().field_names();
  for (int k = 0; k < problem_.fields; ++k) {
    text += fmt::format(", {}{} = {:.6g}", k == 0 ? "where " : "", names.empty() ? "T" : names[k],
                        values.at(k * static_cast<int>(grid.count()) + i));
  }
  return text;
}

template <class Real>
std::string ReactionReadings<Real>::find_own_fault(const Values& state, const Values& before,
                                                   double time) const {
  for (int field = 0; field < problem_.fields; ++field) {
    const ReactionProblem::Unknown& own = problem_.unknowns[field];
    const auto check = [&](bool is_source) {
      return backend_.sum(slab_.own_cells(),
                          CheckFormula<Real>{reader(state, field, time), is_source});
    };
    if (const FirstFault fault =
            own.conductivity.uses_temperature() ? check(false) : FirstFault{}) {
      const double value = state.at(field * static_cast<int>(problem_.grid.count()) + fault.index);
      if (std::isfinite(value)) {
        return fmt::format("{} is {:.6g} at {}: it must be finite, and 0 or more",
                           own.conductivity_key, own.conductivity.at({}, 0, value).value,
                           describe(state, fault.index));
      }
    }
    if (const FirstFault fault = check(true)) {
      return fmt::format("{} {} finite at {}", own.source_key,
                         &state == &before ? "is not" : "does not stay",
                         describe(before, fault.index));
    }
  }
  return {};
}

template <class Real>
std::string ReactionReadings<Real>::find_fault(const Values& before, const Values& after,
                                               double time) const {
  for (const Values* state : {&before, &after}) {
    for (const std::string& fault :
         slab_.ranks().gather_texts(find_own_fault(*state, before, time))) {
      if (!fault.empty()) return fault;
    }
  }
  return slab_.settings().fields.empty() ? "the temperature is not finite"
                                         : "a field is not finite";
}

template class ReactionReadings<float>;
template class ReactionReadings<double>;

}  // namespace laplace::heat
