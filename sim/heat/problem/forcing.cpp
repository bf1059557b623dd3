#include "sim/heat/problem/forcing.hpp"

#include <algorithm>

#include "sim/core/expr/row_evaluation.hpp"
#include "sim/core/parallel.hpp"

namespace laplace::heat {

Forcing::Forcing(const Settings& settings) {
  const Grid grid = settings.grid();
  for (int wall = 0; wall < most_walls; ++wall) {
    const Term value = settings.term(settings.walls.at(wall).value);
    const Term coefficient = settings.term(settings.walls.at(wall).coefficient);
    walls.at(wall) = {settings.law(wall),         compile(value, code),
                      compile(coefficient, code), value.uses_time() || coefficient.uses_time(),
                      settings.gives_flux(wall),  faces};
    faces += grid.faces(wall / 2);
    faces_or_gains_vary = faces_or_gains_vary || walls.at(wall).varies;
    couplings_vary = couplings_vary || coefficient.uses_time();
  }

  std::vector<Term> terms;
  for (const Formula& formula : settings.sources()) terms.push_back(settings.term(formula));
  if (std::ranges::all_of(terms, &Term::is_zero)) return;
  for (const Term& term : terms) {
    const auto separated = separate(term);
    const Factors factors = separated.value_or(Factors{term, {Op::constant, 1}});
    sources.push_back(
        {compile(factors.of_space, code), compile(factors.of_time, code), !separated});
    in_cells.push_back(factors.of_space);
    faces_or_gains_vary = faces_or_gains_vary || factors.of_time.uses_time();
    cells_vary = cells_vary || !separated;
  }
}

template <class Real>
void update_sources_by_rows(const Forcing& forcing, const Medium<Real>& medium, Real* values,
                            double time, int threads) {
  const Grid& grid = medium.grid;
  std::vector<double> x(grid.cells[0]);
  for (int k = 0; k < grid.cells[0]; ++k) x[k] = grid.centre({k, 0, 0})[0];
  for_each_run(grid.rows(), threads_for(4 * grid.count(), threads), [&](LongRange rows) {
    std::vector<double> found(x.size());
    for (auto row = static_cast<int>(rows.begin); row < rows.end; ++row) {
      const Cell first = grid.cell_in_row(0, row);
      const std::ptrdiff_t start = grid.index(first);
      for (int begin = 0, end = 0; begin < grid.cells[0]; begin = end) {
        const int material = medium.material(start + begin);
        while (end < grid.cells[0] && medium.material(start + end) == material) ++end;
        if (!forcing.sources[material].varies_in_cell) continue;
        evaluate_along_x(forcing.in_cells[material], std::span(x).subspan(begin, end - begin),
                         {grid.centre(first), time}, &found[begin]);
        for (int k = begin; k < end; ++k) values[start + k] = static_cast<Real>(found[k]);
      }
    }
  });
}

template void update_sources_by_rows(const Forcing&, const Medium<float>&, float*, double, int);
template void update_sources_by_rows(const Forcing&, const Medium<double>&, double*, double, int);

std::vector<double> couplings_between_kinds(const Settings& settings, int axis) {
  const std::vector<Material> materials = settings.materials();
  const double spacing = settings.axes[axis].spacing();
  const std::size_t kinds = materials.size() + 2;
  std::vector<double> table(kinds * kinds);
  for (std::size_t own = 0; own < materials.size(); ++own) {
    const double conductivity = materials[own].conductivity;
    for (std::size_t other = 0; other < materials.size(); ++other) {
      table[own * kinds + other] =
          1 / (spacing * spacing) * in_series(conductivity, materials[other].conductivity);
    }
    for (const int side : {0, 1}) {
      const int wall = 2 * axis + side;
      const double coefficient =
          Expression(settings.walls.at(wall).coefficient, settings.parameters)({});
      const std::size_t beyond = materials.size() + side;
      table[own * kinds + beyond] = table[beyond * kinds + own] =
          settings.law(wall).coupling(conductivity, spacing, coefficient) / spacing;
    }
  }
  return table;
}

}  // namespace laplace::heat
