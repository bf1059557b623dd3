#include "sim/heat/forcing.hpp"

#include <algorithm>

namespace laplace::heat {

Forcing::Forcing(const Settings& settings) {
  const Grid grid = settings.grid();
  for (int wall = 0; wall < most_walls; ++wall) {
    const Term value = settings.term(settings.walls.at(wall).value);
    const Term coefficient = settings.term(settings.walls.at(wall).coefficient);
    walls.at(wall) = {settings.law(wall), compile(value, code), compile(coefficient, code),
                      value.uses_time() || coefficient.uses_time(), faces};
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
    faces_or_gains_vary = faces_or_gains_vary || factors.of_time.uses_time();
    cells_vary = cells_vary || !separated;
  }
}

}  // namespace laplace::heat
